// Package amdgpu defines the syntax of the amdgpu dialect: the instructions of AMD's GPUs.
package amdgpu

import (
	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) { ods.AddSyntax(d, "MNKDimensionList", parseSizes, printSizes) }

// parseSizes reads 16x16x4 into an attribute for each size.
func parseSizes(p *asm.Parser, args []*ods.Slot) {
	start, sizes := p.Pos(), p.Shape()
	if len(sizes) != len(args) {
		p.FailAt(start, "expected the three sizes MxNxK")
	}
	for i, size := range sizes {
		args[i].Attr = ir.Integer(ir.I32, size)
	}
}

func printSizes(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	p.Shape(ir.Each(args, func(size *ods.Slot) int64 { return size.Attr.Int64() }))
}
