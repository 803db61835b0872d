// Package xegpu defines the syntax of the xegpu dialect: the instructions of Intel's GPUs.
package xegpu

import (
	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.DataSyntax(parseTensorDescriptor, iface.PrintShaped, d.Type("tensor_desc"))
	asm.DataSyntax(parseMemoryDescriptor, iface.PrintShaped, d.Type("mem_desc"))
	asm.DataSyntax(parseMemoryLayout, printMemoryLayout, d.Attr("mem_layout"))
	ods.AddSyntax(d, "OptionalDynamicIndexList", parseOffsets, printOffsets)
}

// parseTensorDescriptor takes an encoding and a layout in any order, and drops the default encoding.
func parseTensorDescriptor(p *asm.Parser) []*ir.Attr {
	start, given := p.Pos(), iface.ParseShaped(p)
	params, block := ir.List(given[0], given[1], nil, nil), ir.LookupAttr("xegpu.block_tdesc_attr")
	for _, attr := range given[2:] {
		switch {
		case attr == block.Attr() || attr == block.Attr(ir.EnumAttr("xegpu.memory_space", "global")):
		case attr.Def() == block || attr.Is("xegpu.scatter_tdesc_attr"):
			params[2] = attr
		case attr.Is("xegpu.layout"):
			params[3] = attr
		default:
			p.FailAt(start, "expected an encoding or a layout, but found %v", attr)
		}
	}
	return params
}

func parseMemoryDescriptor(p *asm.Parser) []*ir.Attr {
	start, params := p.Pos(), iface.ParseShaped(p)
	if len(params) > 3 {
		p.FailAt(start, "expected at most one layout")
	}
	return params
}

func parseMemoryLayout(p *asm.Parser) []*ir.Attr {
	var entries []ir.Named
	p.List("<", ">", func() {
		name := p.Keyword()
		p.Expect("=")
		entries = append(entries, ir.With(name, p.Attr()))
	})
	return ir.List(ir.Dict(entries...))
}

func printMemoryLayout(p *asm.Printer, params []*ir.Attr) {
	p.Text("<")
	asm.Commas(p, params[0].Entries(), func(entry ir.Named) {
		p.Text(entry.Name + " = ")
		p.Attr(entry.Value)
	})
	p.Text(">")
}

func parseOffsets(p *asm.Parser, args []*ods.Slot) {
	if p.Peek("[") {
		list := iface.IndexListSyntax{}.Parse(p)
		args[0].Operands, args[1].Attr = list.Operands, ir.DenseArray(ir.I64, list.Static...)
	}
}

func printOffsets(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if static := args[1].Attr.Ints(); len(static) > 0 {
		iface.IndexListSyntax{}.Print(p, args[0].Values, static, nil)
	}
}
