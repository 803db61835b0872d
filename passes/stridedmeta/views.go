package stridedmeta

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func apply(b *ir.Builder, expr *affine.Expr, symbols ...iface.Mixed) iface.Mixed {
	return affineops.ApplyFolded(b, affine.NewMap(0, len(symbols), expr), symbols...)
}

func ofAllocation(b *ir.Builder, op *ir.Op, base *ir.Value) metadata {
	m := metadata{base: op.Result(), sizes: iface.Merge(op.Type().Shape(), op.Operands())}
	m.strides = make([]iface.Mixed, len(m.sizes))
	for i := range slices.Backward(m.sizes) {
		m.strides[i] = affineops.Product(b, m.sizes[i+1:]...)
	}
	if base.IsUsed() && base.Type() != op.Type() {
		m.base = reinterpret(b, base.Type(), metadata{base: m.base})
	}
	return m
}

// ofView builds the metadata of a subview or a reshape.
func ofView(b *ir.Builder, op *ir.Op) metadata {
	source := extract(b, op.Operand(0), op.Operand(0).Type())
	if op.Is("memref.subview") {
		return ofSubView(b, op, source)
	}
	m := metadata{base: source.base, offset: source.offset}
	if len(source.sizes) == 0 {
		m.sizes = slices.Repeat(ir.List(iface.Static(1)), op.Type().Rank())
		m.strides = m.sizes
	}
	for i, group := range iface.ReassociationOf(op) {
		if op.Is("memref.expand_shape") {
			sizes, strides := expandGroup(b, op, group, source.sizes[i], source.strides[i])
			m.sizes, m.strides = append(m.sizes, sizes...), append(m.strides, strides...)
		} else {
			size, stride := collapseGroup(b, op, i, group, source)
			m.sizes, m.strides = append(m.sizes, size), append(m.strides, stride)
		}
	}
	return m
}

func ofSubView(b *ir.Builder, op *ir.Op, source metadata) metadata {
	slice := iface.SliceOf(op)
	var strides []iface.Mixed
	offset, terms := affine.Symbol(0), ir.List(source.offset)
	for i, stride := range source.strides {
		strides = append(strides, affineops.Product(b, slice.Strides[i], stride))
		offset = affine.Add(offset, affine.Mul(affine.Symbol(len(terms)), affine.Symbol(len(terms)+1)))
		terms = append(terms, slice.Offsets[i], stride)
	}
	dropped, _ := memref.DroppedDims(memref.SubViewType(op.Operand(0).Type(), slice), op.Type())
	return metadata{source.base, apply(b, offset, terms...), iface.Without(slice.Sizes, dropped), iface.Without(strides, dropped)}
}

// expandGroup splits one dimension. One dynamic size is what the static ones
// leave; with more, it takes the op's own output shape.
func expandGroup(b *ir.Builder, op *ir.Op, group []int64, size, stride iface.Mixed) (sizes, strides []iface.Mixed) {
	first := group[0]
	shape := op.Type().Shape()[first:][:len(group)]
	if ir.CountDynamic(shape) > 1 {
		sizes = iface.MixedOf(op, "static_output_shape", "output_shape")[first:][:len(group)]
		for i := range sizes {
			strides = append(strides, affineops.Product(b, append(ir.List(stride), sizes[i+1:]...)...))
		}
		return sizes, strides
	}
	staticProduct := func(shape []int64) *affine.Expr {
		return affine.Const(ir.Product(slices.DeleteFunc(slices.Clone(shape), func(n int64) bool { return n == ir.Dynamic })))
	}
	s0, s1, all := affine.Symbol(0), affine.Symbol(1), staticProduct(shape)
	dynamic := slices.Index(shape, ir.Dynamic)
	if sizes = ir.Each(shape, iface.Static); dynamic >= 0 {
		sizes[dynamic] = apply(b, affine.FloorDiv(s0, all), size)
	}
	for i := range shape {
		if inner := affine.Mul(s0, staticProduct(shape[i+1:])); i < dynamic {
			strides = append(strides, apply(b, affine.Mul(affine.FloorDiv(inner, all), s1), size, stride))
		} else {
			strides = append(strides, apply(b, inner, stride))
		}
	}
	return sizes, strides
}

// collapseGroup joins dimensions into dimension dim. Its stride is that of the
// innermost one whose size is not 1, since the others' strides mean nothing.
func collapseGroup(b *ir.Builder, op *ir.Op, dim int, group []int64, source metadata) (size, stride iface.Mixed) {
	sizes, strides := source.sizes[group[0]:][:len(group)], source.strides[group[0]:][:len(group)]
	size = affineops.Product(b, sizes...)
	for i, each := range slices.Backward(sizes) {
		if each != iface.Static(1) {
			return size, strides[i]
		}
	}
	if stated, _, _ := op.Type().Strides(); stated[dim] != ir.Dynamic {
		return size, iface.Static(stated[dim])
	}
	return size, strides[max(0, slices.IndexFunc(strides, func(m iface.Mixed) bool { return m.Value != nil }))]
}
