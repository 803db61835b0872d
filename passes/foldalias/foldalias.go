// Package foldalias owns the passes that have loads and stores go straight to
// the memref behind a subview, expand_shape or collapse_shape.
package foldalias

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

var (
	// MemRef is fold-memref-alias-ops.
	MemRef = passes.Def{Name: "fold-memref-alias-ops", Run: runs(
		rewrite.On("memref.load memref.store vector.load vector.store vector.maskedload vector.maskedstore "+
			"gpu.subgroup_mma_load_matrix gpu.subgroup_mma_store_matrix", "FoldViewIntoAccess", foldAccess),
		rewrite.On("vector.transfer_read vector.transfer_write", "FoldViewIntoTransfer", foldTransfer),
		rewrite.On("memref.subview", "JoinSubViews", joinSubViews))}
	// Affine is affine-fold-memref-alias-ops. It is fragile, since a view's offsets and sizes need not be affine.
	Affine = passes.Def{Name: "affine-fold-memref-alias-ops", Fragile: true, Run: runs(
		rewrite.On("affine.load affine.store", "FoldViewIntoAccess", foldAccess))}
)

func runs(patterns ...rewrite.Pattern) func(*rewrite.Rewriter, *ir.Op) error {
	return func(rw *rewrite.Rewriter, root *ir.Op) error {
		rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), Local: true})
		return nil
	}
}

// viewOf returns the view that an access goes through, or nil. The memref comes just before the indices.
func viewOf(op *ir.Op) *ir.Op {
	start, _ := op.GroupSpan("indices")
	if view := op.Operand(start - 1).Op(); view.Is("memref.subview") || view.Is("memref.expand_shape") || view.Is("memref.collapse_shape") {
		return view
	}
	return nil
}

// retarget has an access go to the source of its view.
func retarget(rw *rewrite.Rewriter, op, view *ir.Op, indices []*ir.Value) bool {
	start, _ := op.GroupSpan("indices")
	op.SetGroup("indices", sourceIndices(&rw.Builder, view, indices, ir.DialectOf(op.Name()) != "vector")...)
	op.SetOperand(start-1, view.Operand(0))
	op.SetAttr("alignment", nil)
	op.SetDiscardable(nil)
	return rw.Modified(op)
}

func foldAccess(rw *rewrite.Rewriter, op *ir.Op) bool {
	view, indices := viewOf(op), op.Group("indices")
	if view == nil {
		return false
	}
	switch source := view.Operand(0).Type(); ir.DialectOf(op.Name()) {
	case "gpu":
		if !view.Is("memref.subview") || !vector.HasUnitStride(source) {
			return false
		}
	case "vector":
		if t := vector.Moved(op).Type(); !vector.CanLoad(source, t) || !keepsTogether(view, vector.Dims(t)) {
			return false
		}
	case "affine":
		subscripts := affineops.Subscripts(op)
		indices = ir.Each(subscripts.Map.Results, func(e *affine.Expr) *ir.Value {
			return apply(&rw.Builder, affine.NewMap(subscripts.Map.Dims, subscripts.Map.Symbols, e), ir.Each(subscripts.Operands, iface.Dynamic)...)
		})
		op.SetAttr("map", ir.AffineMap(affine.Identity(source.Rank())))
	}
	return retarget(rw, op, view, indices)
}

// keepsTogether reports whether a vector covers the same elements in the last dimensions of a view and of its source.
func keepsTogether(view *ir.Op, dims []vector.Dim) bool {
	follows, rank := sourceDims(view), view.Operand(0).Type().Rank()
	for back := 1; back <= min(len(dims), len(follows)); back++ {
		if dims[len(dims)-back] != (vector.Dim{Size: 1}) && follows[len(follows)-back] != int64(rank-back) {
			return false
		}
	}
	return true
}

// foldTransfer applies only in bounds, since the source has other bounds than the view.
func foldTransfer(rw *rewrite.Rewriter, op *ir.Op) bool {
	view, t := viewOf(op), vector.TransferOf(op)
	if view == nil || t.MayLeave() {
		return false
	}
	rank := view.Operand(0).Type().Rank()
	switch {
	case view.Is("memref.subview") && hasUnitStrides(view):
		t.Map = t.Map.Compose(affine.Projection(rank, sourceDims(view)))
	case view.Is("memref.expand_shape") && op.Is("vector.transfer_read") && t.Map.IsMinorIdentity() &&
		len(t.InBounds) <= rank && keepsTogether(view, vector.Dims(t.Vector)[:len(t.InBounds)]):
		t.Map = affine.MinorIdentity(rank, len(t.InBounds))
	default:
		return false
	}
	op.SetAttr("permutation_map", ir.AffineMap(t.Map))
	return retarget(rw, op, view, t.Indices)
}

func hasUnitStrides(subview *ir.Op) bool { return iface.AllAre(iface.SliceOf(subview).Strides, 1) }

func joinSubViews(rw *rewrite.Rewriter, op *ir.Op) bool {
	outer := op.Operand(0).From("memref.subview")
	if outer == nil || !hasUnitStrides(op) || !hasUnitStrides(outer) {
		return false
	}
	inner, joined := iface.SliceOf(op), iface.SliceOf(outer)
	joined.Offsets, joined.Sizes = ir.Each(withinSubView(&rw.Builder, outer, inner.Offsets), iface.Known), slices.Clone(joined.Sizes)
	for i, dim := range keptDims(outer) {
		joined.Sizes[dim] = inner.Sizes[i]
	}
	// The type must stay, so what it does not know has to be a value.
	_, known, _ := memref.SubViewType(outer.Operand(0).Type(), joined).Strides()
	if _, offset, _ := op.Type().Strides(); offset == ir.Dynamic && known != ir.Dynamic {
		joined.Offsets[0] = iface.Dynamic(arith.IndexValue(&rw.Builder, joined.Offsets[0]))
	}
	return rw.ReplaceOp(op, joined.Build(&rw.Builder, op.Name(), ir.List(op.Type()), outer.Operand(0)))
}
