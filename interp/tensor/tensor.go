// Package tensor gives the tensor dialect its meaning.
package tensor

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{
		"dim": interp.Dim, "rank": interp.Rank,
		"extract": interp.Borrowing(interp.Gives(extract)), "insert": interp.Gives(insert),
		"extract_slice": interp.Borrowing(interp.Makes(extractSlice)), "insert_slice": interp.Makes(insertSlice),
		"gather": interp.Makes(gather), "scatter": interp.Makes(scatter),
		"pad": interp.Makes(pad), "generate": interp.Makes(generate),

		// The scf.forall around it does the work.
		"parallel_insert_slice": interp.Nothing,
		"yield":                 interp.Nothing,

		"empty": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Splat(op.Type().Elem(), f.Sizes(op.Type(), "dynamicSizes"), f.Uninitialised(op))
		}),
		"splat": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Splat(op.Type().Elem(), f.Sizes(op.Type(), "dynamicSizes"), f.Operand(0))
		}),
		"from_elements": interp.FromElements,
		"cast":          interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return f.Array(0) }),
		"bitcast": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Array(0).As(f.Layout(op.Type().Elem()))
		}),
		"concat": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Concat(f.Arrays("inputs"), int(op.Attr("dim").Int64()))
		}),
		"reshape": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return f.Reshape(f.Array(0), f.IntsOf(f.Array(1))) }),
		"expand_shape": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array {
			return f.Reshape(f.Array(0), f.ExpandedShape(f.Array(0)))
		}),
		"collapse_shape": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Reshape(f.Array(0), interp.Collapsed(f.Array(0).Shape, interp.Groups(op)))
		}),
	}
}

func extract(f *interp.Frame, _ *ir.Op) interp.Value {
	a := f.Array(0)
	return a.Elem.Read(a.Buf, f.Locate(a, 1))
}

func insert(f *interp.Frame, _ *ir.Op) interp.Value {
	a := f.Updatable(f.Array(1))
	a.Elem.Write(a.Buf, f.Locate(a, 2), f.Operand(0))
	return a.Value()
}

func extractSlice(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Clone(f.SliceOf(f.Array(0), op.Type()))
}

func insertSlice(f *interp.Frame, op *ir.Op) *interp.Array {
	result := f.Updatable(f.Array(1))
	f.Copy(f.SliceOf(result, op.Operand(0).Type()), f.Array(0))
	return result
}

// elementAt runs the op's region, which takes an index and yields an element.
func elementAt(f *interp.Frame, index []int64) interp.Value {
	body := f.Site.Regions[0]
	for dim, i := range index {
		f.Slots[body.Args[dim]] = interp.Int(i)
	}
	return f.Slots[body.Run(f).In[0]]
}

func generate(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Generate(op.Type().Elem(), f.Sizes(op.Type(), "dynamicExtents"), func(index []int64) interp.Value { return elementAt(f, index) })
}

func pad(f *interp.Frame, op *ir.Op) *interp.Array {
	source, low, high := f.Array(0), f.Mixed("low", "static_low"), f.Mixed("high", "static_high")
	if body := op.Body(); body.First() == body.Last() && body.Last().Operand(0).Block() != body {
		return f.Pad(source, low, high, f.Slots[f.Site.Regions[0].Exit.In[0]])
	}
	padded := f.Pad(source, low, high, interp.Value{})
	for index := range interp.Indices(padded.Shape) {
		for dim, i := range index {
			if i < low[dim] || i >= low[dim]+source.Shape[dim] {
				padded.Set(index, elementAt(f, index))
				break
			}
		}
	}
	return padded
}

// eachSlice pairs the slice of a that each tuple of coordinates selects with
// its place in the batch of such slices.
func eachSlice(f *interp.Frame, a, coordinates *interp.Array, dims []int64, visit func(place []int64, slice *interp.Array)) {
	offsets, sizes := make([]int64, len(a.Shape)), sliceShape(a, dims)
	f.Spend(coordinates.Len())
	for place := range interp.Indices(coordinates.Shape[:len(coordinates.Shape)-1]) {
		for i, dim := range dims {
			offsets[dim] = f.IntAt(coordinates.Sub(place...), int64(i))
		}
		f.CheckSlice(a, offsets, sizes, nil)
		visit(place, a.Slice(offsets, sizes, nil))
	}
}

func sliceShape(a *interp.Array, dims []int64) []int64 {
	sizes := slices.Clone(a.Shape)
	for _, dim := range dims {
		sizes[dim] = 1
	}
	return sizes
}

func batchShape(a, coordinates *interp.Array, dims []int64) []int64 {
	return slices.Concat(coordinates.Shape[:len(coordinates.Shape)-1], sliceShape(a, dims))
}

func gather(f *interp.Frame, op *ir.Op) *interp.Array {
	source, coordinates, dims := f.Array(0), f.Array(1), op.Attr("gather_dims").Ints()
	result := f.NewArray(source.Type(), batchShape(source, coordinates, dims))
	eachSlice(f, source, coordinates, dims, func(place []int64, slice *interp.Array) { f.Copy(result.Sub(place...), slice) })
	if op.Type().Rank() == len(result.Shape) {
		return result
	}
	batch := int64(len(coordinates.Shape) - 1)
	return result.Pick(interp.Others(len(result.Shape), ir.Each(dims, func(dim int64) int64 { return batch + dim })...)...)
}

func scatter(f *interp.Frame, op *ir.Op) *interp.Array {
	result, coordinates, dims := f.Updatable(f.Array(1)), f.Array(2), op.Attr("scatter_dims").Ints()
	source := f.Reshape(f.Array(0), batchShape(result, coordinates, dims))
	written := map[int64]bool{}
	eachSlice(f, result, coordinates, dims, func(place []int64, slice *interp.Array) {
		if written[slice.Offset] && slice.Len() > 0 {
			panic(f.UndefinedAt("repeated index", place, "these coordinates were written before"))
		}
		written[slice.Offset] = true
		f.Copy(slice, source.Sub(place...))
	})
	return result
}
