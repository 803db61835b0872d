package memref

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// cast checks the strides and offset that the result's type promises.
func cast(f *interp.Frame, op *ir.Op) *interp.Array {
	a, t := f.Array(0), op.Type()
	f.Fits(a, t)
	if !t.IsRanked() || a.Len() == 0 {
		return a
	}
	strides, offset, strided := t.WithShape(a.Shape).Strides()
	fits := ir.CompatibleSize(offset, a.Offset)
	for dim, stride := range strides {
		fits = fits && (a.Shape[dim] == 1 || ir.CompatibleSize(stride, a.Strides[dim]))
	}
	if strided && !fits {
		panic(f.Undefined("layout mismatch", "strides %s and offset %d do not fit %v", interp.List(a.Strides), a.Offset, t))
	}
	return a
}

func reinterpret(f *interp.Frame, _ *ir.Op) *interp.Array {
	sizes := f.Mixed("sizes", "static_sizes")
	f.CheckShape(sizes)
	return f.Array(0).View(f.Mixed("offsets", "static_offsets")[0], sizes, f.Mixed("strides", "static_strides"))
}

func viewBytes(f *interp.Frame, op *ir.Op) *interp.Array {
	source, shift := f.Array(0), f.Int(1)
	view := interp.ArrayAt(f.Layout(op.Type().Elem()), source.Buf, source.Base+shift, f.Sizes(op.Type(), "sizes"))
	f.CheckShape(view.Shape)
	f.CheckSlice(source, []int64{shift}, []int64{ir.Product([]int64{view.Len(), view.Elem.Size})}, nil)
	return view
}

func reshape(f *interp.Frame, _ *ir.Op) *interp.Array {
	source, shape := f.Array(0), f.IntsOf(f.Access(f.Array(1), interp.Reading))
	f.CheckShape(shape)
	view := source.View(source.Offset, shape, ir.RowMajorStrides(shape))
	if view.Len() != source.Len() {
		panic(f.Undefined("shape mismatch", "the elements of shape %s do not fill shape %s", interp.List(source.Shape), interp.List(shape)))
	}
	return view
}

func transpose(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Array(0).Pick(ir.Each(op.Attr("permutation").Map().Results, func(dim *affine.Expr) int64 { return dim.Value })...)
}

func expand(f *interp.Frame, op *ir.Op) *interp.Array {
	source := f.Array(0)
	shape := f.ExpandedShape(source)
	strides := slices.Repeat([]int64{1}, len(shape))
	for i, group := range interp.Groups(op) {
		stride := source.Strides[i]
		for _, dim := range slices.Backward(group) {
			strides[dim], stride = stride, stride*shape[dim]
		}
	}
	return source.View(source.Offset, shape, strides)
}

func collapse(f *interp.Frame, op *ir.Op) *interp.Array {
	source, groups := f.Array(0), interp.Groups(op)
	strides := ir.Each(groups, func(group []int64) int64 {
		stride, count := source.Strides[group[len(group)-1]], int64(1)
		for _, dim := range slices.Backward(group) {
			switch size := source.Shape[dim]; {
			case size > 1 && count == 1:
				stride = source.Strides[dim]
			case size > 1 && source.Strides[dim] != stride*count && source.Len() > 0:
				panic(f.Undefined("layout mismatch", "dimensions %s are not contiguous, with sizes %s and strides %s",
					interp.List(group), interp.List(source.Shape), interp.List(source.Strides)))
			}
			count *= source.Shape[dim]
		}
		return stride
	})
	return source.View(source.Offset, interp.Collapsed(source.Shape, groups), strides)
}
