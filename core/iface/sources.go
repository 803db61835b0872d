package iface

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Incoming returns the values that control flow can pass as v, which is a block
// argument or the result of an op with jumps. ok is false if v is made some other way.
func Incoming(v *ir.Value) (values []*ir.Value, ok bool) {
	host := v.Op()
	if v.IsArg() {
		if block := v.Block(); !block.IsEntry() {
			for _, edge := range rewrite.Edges(block) {
				if !edge.IsKnown() || edge.Passed(v) == nil {
					return nil, false
				}
				values = append(values, edge.Passed(v))
			}
			return values, true
		}
		host = v.Block().Parent()
	}
	for _, jump := range Jumps(host) {
		if i := slices.Index(jump.Inputs, v); i >= 0 && i < len(jump.Operands) {
			values = append(values, jump.Operands[i])
		}
	}
	return values, values != nil
}

// Jumps lists the jumps of an op, if it has a JumpsHook.
func Jumps(op *ir.Op) []Jump {
	if hook := JumpsHook.Of(op); hook != nil {
		return hook(op)
	}
	return nil
}

// Viewed returns the buffer that v is a view of, through any number of views.
func Viewed(v *ir.Value) *ir.Value {
	for op := v.Op(); op != nil && v.Index() == 0 && op.Def.HasTag("ViewLikeOpInterface"); op = v.Op() {
		v = op.Operand(0)
	}
	return v
}

// HasEffect reports whether op is known to have a kind of effect on v itself.
func HasEffect(op *ir.Op, kind ir.EffectKind, v *ir.Value) bool {
	for effect := range op.Effects() {
		if effect.On == v && effect.Kind&kind != 0 {
			return true
		}
	}
	return false
}
