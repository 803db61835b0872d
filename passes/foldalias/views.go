package foldalias

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func apply(b *ir.Builder, m *affine.Map, inputs ...iface.Mixed) *ir.Value {
	return arith.IndexValue(b, affineops.ApplyFolded(b, m, inputs...))
}

// keptDims returns the dimensions of its source that a subview has.
func keptDims(subview *ir.Op) (kept []int64) {
	source := subview.Operand(0).Type()
	full := memref.SubViewType(source, iface.SliceOf(subview))
	// Where several dimensions of size 1 would do, MLIR goes by the strides of the source.
	strides, offset, _ := source.Strides()
	dropped, ok := memref.DroppedDims(memref.Strided(source, full.Shape(), strides, offset), subview.Type())
	if !ok {
		dropped, _ = memref.DroppedDims(full, subview.Type())
	}
	for i := range source.Rank() {
		if i >= len(dropped) || !dropped[i] {
			kept = append(kept, int64(i))
		}
	}
	return kept
}

// sourceDims returns, for each dimension of a view, the one of its source that
// takes the same steps through memory, or -1.
func sourceDims(view *ir.Op) []int64 {
	if view.Is("memref.subview") {
		return ir.Each(keptDims(view), func(dim int64) int64 {
			if !iface.SliceOf(view).Strides[dim].Is(1) {
				return -1
			}
			return dim
		})
	}
	dims := slices.Repeat(ir.List[int64](-1), view.Type().Rank())
	for i, group := range iface.ReassociationOf(view) {
		if innermost := group[len(group)-1]; view.Is("memref.expand_shape") {
			dims[innermost] = int64(i)
		} else {
			dims[i] = innermost
		}
	}
	return dims
}

// withinSubView returns where a position in a subview lies in its source.
func withinSubView(b *ir.Builder, subview *ir.Op, position []iface.Mixed) (source []*ir.Value) {
	slice := iface.SliceOf(subview)
	within := slices.Repeat(ir.List(iface.Static(0)), len(slice.Offsets))
	for i, dim := range keptDims(subview) {
		within[dim] = position[i]
	}
	place := affine.NewMap(0, 3, affine.Add(affine.Symbol(0), affine.Mul(affine.Symbol(1), affine.Symbol(2))))
	for dim, at := range within {
		source = append(source, apply(b, place, slice.Offsets[dim], at, slice.Strides[dim]))
	}
	return source
}

// sourceIndices builds the indices into a view's source for those into the view.
// mustExist says that those are in bounds.
func sourceIndices(b *ir.Builder, view *ir.Op, indices []*ir.Value, mustExist bool) (source []*ir.Value) {
	from := view.Operand(0)
	if view.Is("memref.subview") {
		return withinSubView(b, view, ir.Each(indices, iface.Dynamic))
	}
	if len(indices) == 0 {
		return slices.Repeat(ir.List(arith.Index(b, 0)), from.Type().Rank())
	}
	var sizes []iface.Mixed
	if view.Is("memref.expand_shape") {
		sizes = iface.OutputShape(view)
	} else {
		sizes = ir.Each(from.Type().Shape(), iface.Static)
		for dim, size := range b.Op("memref.extract_strided_metadata", memref.MetadataTypes(from.Type()), ir.List(from)).ResultGroup("sizes") {
			if sizes[dim].Is(ir.Dynamic) {
				sizes[dim] = iface.Dynamic(size)
			}
		}
	}
	for i, group := range iface.ReassociationOf(view) {
		static, values := iface.Split(iface.Pick(sizes, group))
		attrs := ir.List(ir.With("static_basis", ir.DenseArray(ir.I64, static...)))
		switch collapses := view.Is("memref.collapse_shape"); {
		case collapses && len(group) == 1:
			source = append(source, indices[i])
		case collapses:
			source = append(source, b.Op("affine.delinearize_index", slices.Repeat(ir.List(ir.Index), len(group)), append(ir.List(indices[i]), values...), attrs...).Results()...)
		case len(group) == 1:
			source = append(source, indices[group[0]])
		default:
			if mustExist {
				attrs = append(attrs, ir.With("disjoint", ir.Unit))
			}
			source = append(source, b.Grouped("affine.linearize_index", ir.List(ir.Index), ir.List(iface.Pick(indices, group), values), attrs...).Result())
		}
	}
	return source
}
