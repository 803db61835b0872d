package linalg

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineFillPatterns(d *ir.Dialect) {
	rewrite.AddCanonical(d,
		rewrite.On("tensor.concat tensor.collapse_shape tensor.expand_shape", "FillLast", fillLast),
		rewrite.On("linalg.copy linalg.transpose linalg.pack", "FillInstead", fillInstead),
		rewrite.On("linalg.copy", "CopyOverFill", func(rw *rewrite.Rewriter, op *ir.Op) bool {
			fill := op.Operand(1).From("linalg.fill")
			return fill != nil && rw.SetOperand(op, 1, fill.Operand(1))
		}),
		rewrite.On("tensor.extract", "ExtractOfFill", func(rw *rewrite.Rewriter, op *ir.Op) bool {
			value := filler(op.Operand(0))
			return value != nil && rw.Replace(op, value)
		}),
		rewrite.On("tensor.pad", "PadOfFill", padOfFill),
		rewrite.On("tensor.insert_slice", "InsertPadIntoFill", insertPadIntoFill))
}

// filler returns the element that a linalg.fill has put throughout v, or nil.
func filler(v *ir.Value) *ir.Value {
	if fill := v.From("linalg.fill"); fill != nil && fill.Operand(0).Type() == v.Type().Elem() {
		return fill.Operand(0)
	}
	return nil
}

func sameScalar(a, b *ir.Value) bool {
	return a != nil && b != nil && (a == b || a.Constant() != nil && a.Constant() == b.Constant())
}

// fillLast rearranges the tensors that were to be filled, and then fills the result.
func fillLast(rw *rewrite.Rewriter, op *ir.Op) bool {
	value, operands := filler(op.Operand(0)), slices.Clone(op.Operands())
	for i, v := range operands {
		if !isTensor(v) {
			continue
		} else if !sameScalar(value, filler(v)) {
			return false
		}
		operands[i] = v.Op().Operand(1)
	}
	return rw.Replace(op, Fill(&rw.Builder, value, rw.ValueWith(op.Name(), op.Type(), operands, op.Attrs()...)))
}

// fillInstead fills the destination of an op that would move a fill's elements there.
func fillInstead(rw *rewrite.Rewriter, op *ir.Op) bool {
	value, dest := filler(op.Operand(0)), op.Operand(1)
	if value == nil || !isTensor(dest) || dest.Type().Elem() != value.Type() {
		return false
	}
	if op.Is("linalg.pack") && (!dest.HasOneUse() || op.Input("padding_value") != nil && !sameScalar(value, op.Input("padding_value"))) {
		return false
	}
	return rw.Replace(op, Fill(&rw.Builder, value, dest))
}

func sum(b *ir.Builder, terms ...iface.Mixed) iface.Mixed {
	total := affine.Dim(0)
	for i := range terms[1:] {
		total = affine.Add(total, affine.Dim(i+1))
	}
	return affineops.ApplyFolded(b, affine.NewMap(len(terms), 0, total), terms...)
}

func padOfFill(rw *rewrite.Rewriter, op *ir.Op) bool {
	b, value := &rw.Builder, filler(op.Operand(0))
	if value == nil || value != tensor.PadValue(op) {
		return false
	}
	sizes, low, high := ir.Each(op.Type().Shape(), iface.Static), iface.MixedOf(op, "static_low", "low"), iface.MixedOf(op, "static_high", "high")
	for dim, size := range op.Type().Shape() {
		if size == ir.Dynamic {
			sizes[dim] = sum(b, tensor.Size(b, op.Operand(0), dim), low[dim], high[dim])
		}
	}
	shape, dynamic := iface.Split(sizes)
	return rw.Replace(op, tensor.Cast(b, op.Type(), Fill(b, value, tensor.Empty(b, op.Type().WithShape(shape), dynamic...))))
}

// apart reports whether two slices are known to share no element.
func apart(a, b iface.Slice) bool {
	ahead := func(a, b iface.Slice, dim int) bool {
		numbers := iface.Numbers(ir.List(a.Offsets[dim], a.Sizes[dim], a.Strides[dim], b.Offsets[dim], b.Strides[dim]))
		return slices.Min(numbers) >= 0 && numbers[0]+(numbers[1]-1)*numbers[2] < numbers[3]
	}
	for dim := range a.Offsets {
		if ahead(a, b, dim) || ahead(b, a, dim) {
			return true
		}
	}
	return false
}

// insertPadIntoFill leaves out padding that the destination holds already.
func insertPadIntoFill(rw *rewrite.Rewriter, op *ir.Op) bool {
	pad := op.Operand(0).From("tensor.pad")
	if pad == nil || pad.Type().Rank() != op.Type().Rank() {
		return false
	}
	b, slice, dest := &rw.Builder, iface.SliceOf(op), op.Operand(1)
	for dest.From(op.Name()) != nil && apart(slice, iface.SliceOf(dest.Op())) {
		dest = dest.Op().Operand(1)
	}
	if value := filler(dest); value == nil || value != tensor.PadValue(pad) || !iface.AllAre(slice.Strides, 1) {
		return false
	}
	for dim, low := range iface.MixedOf(pad, "static_low", "low") {
		slice.Offsets[dim] = sum(b, low, slice.Offsets[dim])
	}
	slice.Sizes = tensor.Sizes(b, pad.Operand(0))
	return rw.ReplaceOp(op, slice.Build(b, op.Name(), ir.List(op.Type()), pad.Operand(0), op.Operand(1)))
}
