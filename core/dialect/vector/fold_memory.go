package vector

import (
	"slices"

	"mlirplay/core/dialect/memref"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineMemoryFolds(d *ir.Dialect) {
	rewrite.FoldHook.Set(memref.FoldOperandCasts, d.Ops("load store maskedload maskedstore")...)
	rewrite.AddCanonical(d,
		rewrite.On("vector.maskedload vector.maskedstore vector.expandload vector.compressstore vector.gather vector.scatter", "KnownMask", dropKnownMask),
		rewrite.On("vector.gather vector.scatter", "ContiguousLanes", contiguousLanes))
}

func isStore(op *ir.Op) bool { return ir.PartIndex(op.Def.Operands, "valueToStore") >= 0 }

func dropKnownMask(rw *rewrite.Rewriter, op *ir.Op) bool {
	switch all, none := LanesOf(op.Input("mask")); {
	case MaskAround(op) != nil:
		return false
	case none && !isStore(op):
		return rw.Replace(op, op.Input("pass_thru"))
	case none:
		return rw.Replace(op, op.Operands()[:len(op.Results())]...)
	case !all || op.Is("vector.gather") || op.Is("vector.scatter") || !CanLoad(op.Operand(0).Type(), Moved(op).Type()):
		return false
	case isStore(op):
		return rw.ReplaceNew(op, "vector.store", slices.Concat(op.Group("valueToStore"), op.Group("base"), op.Group("indices")))
	}
	return rw.ReplaceNew(op, "vector.load", slices.Concat(op.Group("base"), op.Group("indices")))
}

// CanLoad reports whether a vector's rows lie in one piece in a memref.
func CanLoad(base, vector *ir.Type) bool {
	return base.IsMemRef() && base.Rank() >= vector.Rank() && (HasUnitStride(base) || sameCount(vector, vector.Elem()))
}

// HasUnitStride reports whether the last dimension of a memref is contiguous.
func HasUnitStride(base *ir.Type) bool {
	strides, _, strided := base.Strides()
	return strided && (len(strides) == 0 || strides[len(strides)-1] == 1)
}

// contiguousLanes simplifies a gather or scatter at 0, 1, 2 and so on.
func contiguousLanes(rw *rewrite.Rewriter, op *ir.Op) bool {
	lanes, base := op.Input("indices"), op.Operand(0).Type()
	listed := dense(lanes)
	counts := lanes.From("vector.step") != nil || listed != nil && (!listed.IsSplat() || sameCount(lanes.Type(), ir.I1)) && countsFrom(listed.Ints(), 0)
	if !counts || lanes.Type().Rank() != 1 || !base.IsMemRef() || !HasUnitStride(base) || MaskAround(op) != nil {
		return false
	}
	name := "vector.maskedload"
	if isStore(op) {
		name = "vector.maskedstore"
	}
	return rw.ReplaceNew(op, name, slices.Concat(op.Group("base"), op.Group("offsets"), last(op.Operands(), 2)))
}
