// Package subsetfold owns the pass that folds slices of tensors into the
// transfers and insertions next to them.
package subsetfold

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is fold-tensor-subset-ops.
var Pass = passes.Def{Name: "fold-tensor-subset-ops", Run: func(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.Greedy(op, rewrite.Greedy{Local: true, Patterns: rewrite.NewPatterns(
		rewrite.On("vector.transfer_read", "ReadOfSlice", readOfSlice),
		rewrite.On("tensor.insert_slice", "InsertOfWrite", insertOfWrite),
		rewrite.On("tensor.insert_slice tensor.parallel_insert_slice", "InsertOfInsert", insertOfInsert))})
	return nil
}}

// within builds where a position in a slice, whose strides are 1, lies in each dimension of the whole.
func within(b *ir.Builder, slice iface.Slice, dropped []bool, position []iface.Mixed, each func(dim int, index iface.Mixed)) {
	for dim, offset := range slice.Offsets {
		index := iface.Static(0)
		if !dropped[dim] {
			index, position = position[0], position[1:]
		}
		each(dim, affineops.ApplyFolded(b, affine.NewMap(0, 2, affine.Add(affine.Symbol(0), affine.Symbol(1))), offset, index))
	}
}

// widen returns op's transfer on a slice as one on the whole tensor. ok is false if there is none.
func widen(b *ir.Builder, op, slicer *ir.Op, whole *ir.Value) (t vector.Transfer, ok bool) {
	t, slice := vector.TransferOf(op), iface.SliceOf(slicer)
	if t.MayLeave() || t.Mask != nil || !iface.AllAre(slice.Strides, 1) {
		return t, false
	}
	rank, dropped := whole.Type().Rank(), tensor.DroppedBy(slicer, t.Base.Type())
	t.Base, t.Map = whole, t.Map.Replace(iface.Without(affine.Dims(0, rank), dropped), nil, rank, 0)
	position := ir.Each(t.Indices, iface.Dynamic)
	t.Indices = make([]*ir.Value, rank)
	within(b, slice, dropped, position, func(dim int, index iface.Mixed) { t.Indices[dim] = arith.IndexValue(b, index) })
	return t, true
}

func readOfSlice(rw *rewrite.Rewriter, op *ir.Op) bool {
	slicer := op.Operand(0).From("tensor.extract_slice")
	if slicer == nil {
		return false
	}
	outer := vector.Outermost(op)
	t, ok := widen(rw.At(outer), op, slicer, slicer.Operand(0))
	if !ok {
		return false
	}
	read := t.Read(&rw.Builder, op.Input("padding"))
	return rw.Replace(outer, vector.WithMask(&rw.Builder, read, vector.MaskAround(op)))
}

// insertOfWrite applies if the write leaves nothing of the tensor that it writes to.
func insertOfWrite(rw *rewrite.Rewriter, op *ir.Op) bool {
	write := op.Operand(0).From("vector.transfer_write")
	if write == nil || !slices.Equal(write.Operand(0).Type().Shape(), write.Type().Shape()) {
		return false
	}
	t, ok := widen(&rw.Builder, write, op, op.Operand(1))
	return ok && rw.ReplaceOp(op, t.Write(&rw.Builder, write.Operand(0)))
}

// insertOfInsert applies if the first insertion covers all that the second inserts.
func insertOfInsert(rw *rewrite.Rewriter, op *ir.Op) bool {
	first := op.Operand(0).From("tensor.insert_slice")
	if first == nil {
		return false
	}
	slice, inner, dropped, place := iface.SliceOf(op), iface.SliceOf(first), tensor.DroppedBy(op, first.Type()), op
	if !iface.AllAre(slices.Concat(slice.Strides, inner.Strides), 1) || !slices.Equal(iface.Without(slice.Sizes, dropped), inner.Sizes) {
		return false
	} else if len(op.Results()) == 0 {
		place = op.Parent()
	}
	rw.Within(ir.Before(place), func() {
		within(&rw.Builder, slice, dropped, inner.Offsets, func(dim int, index iface.Mixed) { slice.Offsets[dim] = index })
	})
	return rw.ReplaceOp(op, slice.Build(&rw.Builder, op.Name(), ir.TypesOf(op.Results()), first.Operand(0), op.Operand(1)))
}
