package affineloops

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/affinedep"
)

// Hoist moves out of each loop the ops, loads and stores among them, that do the same in every iteration.
var Hoist = passes.Def{Name: "affine-loop-invariant-code-motion", Anchor: "func.func", Survey: affinedep.SurveyCalls, Run: func(rw *rewrite.Rewriter, function *ir.Op) error {
	for _, loop := range loopsIn(function) {
		count, ok := trips(loop)
		h := hoister{loop, affinedep.Accesses(loop), ok && atLeast(loop, count, 1)}
		for op := range loop.Body().Ops() {
			if !op.Has(ir.Terminator) && (h.runs || op.IsPure() || h.cannotFault(op)) && h.isInvariant(op) {
				rw.Move(op, ir.Before(loop))
			} else if slices.ContainsFunc(affinedep.Accesses(op), func(a affinedep.Access) bool { return a.Memref == nil }) {
				// A call or an assertion may end the program before the ops behind it.
				h.runs = false
			}
		}
	}
	return nil
}}

type hoister struct {
	loop     *ir.Op
	accesses []affinedep.Access
	runs     bool // control is sure to get this far
}

func (h hoister) isInvariant(root *ir.Op) bool {
	for op := range root.PreOrder() {
		if slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return IsInside(h.loop, v) && !IsInside(root, v) }) {
			return false
		}
		switch {
		case affinedep.IsLoad(op) || affinedep.IsStore(op):
			own := affinedep.AccessOf(op)
			if slices.ContainsFunc(h.accesses, func(other affinedep.Access) bool { return other.Op != op && affinedep.Conflicts(own, other) }) {
				return false
			}
		case op.Is(forName) || op.Is("affine.if") || op.Is("affine.parallel"):
		case op.MayHave(ir.AnyEffect):
			return false
		}
	}
	return true
}

// cannotFault reports whether op is a load that is safe even if the loop would not have run it.
func (h hoister) cannotFault(op *ir.Op) bool {
	if !op.Is("affine.load") || IsInside(h.loop, op.Operands()...) {
		return false
	}
	memref, s := op.Operand(0), affinedep.Around(h.loop)
	for i, r := range s.Outside.Apply(affineops.Subscripts(op)) {
		if size := memref.Type().Shape()[i]; size == ir.Dynamic || !s.Proves(affine.Number(0), r) || !s.Proves(r, affine.Number(size-1)) {
			return false
		}
	}
	// Nothing may have freed the buffer by now.
	for use := range memref.Uses() {
		user, home := memref.Block().Ancestor(use.Op()), memref.Block().Ancestor(h.loop)
		if !affinedep.IsLoad(use.Op()) && !affinedep.IsStore(use.Op()) && (user == nil || home == nil || !home.IsBefore(user)) {
			return false
		}
	}
	return affinedep.IsOrigin(memref)
}
