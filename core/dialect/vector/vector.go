// Package vector defines the vector dialect: values of several elements, and
// moving them to and from memory.
package vector

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Poison is the position that selects no element.
const Poison = -1

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.NameAfterOp(d, "vscale")
	asm.Syntax(parseContract, printContract, d.Op("contract"))
	asm.Syntax(parseOuterProduct, printOuterProduct, d.Op("outerproduct"))
	asm.Syntax(parseFromElements, printFromElements, d.Op("from_elements"))
	asm.Syntax(parseMask, printMask, d.Op("mask"))
	asm.Syntax(parseTransfer, printTransfer, d.Ops("transfer_read transfer_write")...)
	ods.Supply(d, "interleave:result", interleaved)
	ods.Supply(d, "deinterleave:res1", deinterleaved)
	ods.InferHook.Set(inferShuffle, d.Op("shuffle"))
	ods.InferHook.Set(inferElements, d.Op("to_elements"))

	ir.EffectsHook.Set(transferEffects, d.Ops("transfer_read transfer_write")...)
	ir.SpeculatableHook.Set(func(op *ir.Op) bool { return op.Input("base").Type().IsTensor() }, d.Ops("transfer_read transfer_write")...)
	iface.DestinationHook.Set("base", d.Op("transfer_write"))
	defineShapeVerifiers(d)
	defineMemoryVerifiers(d)
	defineReductionVerifiers(d)
	defineMaskVerifiers(d)
	defineFolds(d)
}

func inferShuffle(op *ir.Op) ([]*ir.Type, error) {
	t, length := op.Operand(0).Type(), int64(len(op.Attr("mask").Ints()))
	if length == 0 {
		return nil, op.Errorf("needs at least one position in its mask")
	}
	return ir.List(t.WithShape(append(ir.List(length), t.Shape()[min(1, t.Rank()):]...))), nil
}

func inferElements(op *ir.Op) ([]*ir.Type, error) {
	t := op.Operand(0).Type()
	if t.NumElements() > maxElements {
		return nil, op.Errorf("cannot have one result for each element of %v", t)
	}
	return slices.Repeat(ir.List(t.Elem()), int(t.NumElements())), nil
}

// maxElements keeps a huge type from costing memory; no text names so many results.
const maxElements = 1 << 22
