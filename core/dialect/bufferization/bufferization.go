// Package bufferization defines the bufferization dialect: the ops that stand
// between tensors and buffers.
package bufferization

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.Syntax(parseAlloc, printAlloc, d.Op("alloc_tensor"))
	ods.InferHook.Set(func(op *ir.Op) ([]*ir.Type, error) {
		return slices.Repeat(ir.List(ir.I1), len(op.Group("retained"))), nil
	}, d.Op("dealloc"))
	ir.VerifyHook.Set(verifyAlloc, d.Op("alloc_tensor"))
	ir.VerifyHook.Set(verifyDealloc, d.Op("dealloc"))
	ir.VerifyHook.Set(verifyMaterialize, d.Op("materialize_in_destination"))
	ir.VerifyHook.Set(verifyBridge, d.Ops("to_tensor to_buffer")...)
	ir.EffectsHook.Set(materializeEffects, d.Op("materialize_in_destination"))
	defineCanonical(d)
	ir.DiscardableHook.Set(verifyOpAttr, d)
	iface.ParamAttrHook.Set(verifyArgAttr, d)
	iface.DestinationHook.Set("dest", d.Op("materialize_in_destination"))
}

func parseAlloc(p *asm.Parser, s *ir.State) {
	s.AddGroup(p.ResolveEach(p.OperandsIn("(", ")"), ir.Index)...)
	var copied, hint []asm.Operand
	if p.Accept("copy") {
		copied = p.OperandsIn("(", ")")
	}
	if p.Accept("size_hint") {
		p.Expect("=")
		hint = ir.List(p.Operand())
	}
	p.AttrDict(s)
	p.Expect(":")
	s.Types = append(s.Types, p.Type())
	s.AddGroup(p.ResolveEach(copied, s.Types[0])...)
	s.AddGroup(p.ResolveEach(hint, ir.Index)...)
}

func printAlloc(p *asm.Printer, op *ir.Op) {
	p.Text("(")
	p.Values(op.Group("dynamic_sizes"))
	p.Text(")")
	if copied := op.Input("copy"); copied != nil {
		p.Text(" copy(")
		p.Value(copied)
		p.Text(")")
	}
	if hint := op.Input("size_hint"); hint != nil {
		p.Text(" size_hint=")
		p.Value(hint)
	}
	p.OpAttrs(op, ir.OperandSegments)
	p.Text(" : ")
	p.Type(op.Type())
}

func materializeEffects(op *ir.Op) []ir.Effect {
	if dest := op.Operand(1); dest.Type().IsMemRef() {
		return []ir.Effect{{Kind: ir.Write, On: dest}}
	}
	return nil
}
