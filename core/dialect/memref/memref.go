// Package memref defines the memref dialect: buffers, and views of them.
package memref

import (
	"mlirplay/core/asm"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.NameAfterOp(d, "alloc alloca cast collapse_shape dim expand_shape reinterpret_cast reshape subview transpose view")
	asm.ResultNamesHook.Set(asm.NameResults("assume_align"), d.Op("assume_alignment"))
	asm.ResultNamesHook.Set(asm.NameResults("intptr"), d.Op("extract_aligned_pointer_as_index"))
	asm.ResultNamesHook.Set(asm.NameResults("memspacecast"), d.Op("memory_space_cast"))
	asm.ResultNamesHook.Set(ods.NameResultGroups, d.Op("extract_strided_metadata"))
	defineSyntax(d)
	defineVerifiers(d)
	defineFolds(d)
	defineSlots(d)
	ods.InferHook.Set(func(op *ir.Op) ([]*ir.Type, error) { return ir.TypesOf(op.Operands()), nil }, d.Op("distinct_objects"))
	ods.InferHook.Set(func(op *ir.Op) ([]*ir.Type, error) { return MetadataTypes(op.Operand(0).Type()), nil }, d.Op("extract_strided_metadata"))
	iface.DefineJumps(iface.RunsOneRegion, d.Op("alloca_scope"))
	ir.SpeculatableHook.Set(iface.DimIsSafe, d.Op("dim"))
	rewrite.MaterializeHook.Set(arith.Materialize, d)
}
