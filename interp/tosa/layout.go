package tosa

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/interp"
)

// inferred stands in a shape operand for a size that follows from the others.
const inferred = -1

// list returns a shape operand, which must have count entries.
func list(f *interp.Frame, operand, count int) []int64 {
	f.SameShape(f.Array(operand).Shape, []int64{int64(count)})
	return f.IntsOf(f.Array(operand))
}

func concat(f *interp.Frame, parts []*interp.Array) *interp.Array {
	for i := range parts {
		ranked(f, i, len(parts[0].Shape))
	}
	return f.Concat(parts, int(axisOf(f, parts[0])))
}

func reshape(f *interp.Frame, _ *ir.Op) *interp.Array {
	input, shape := f.Array(0), f.IntsOf(f.Array(1))
	if dim := slices.Index(shape, inferred); dim >= 0 {
		shape[dim] = 1
		f.CheckShape(shape)
		shape[dim] = input.Len() / max(ir.Product(shape), 1)
	}
	return f.Reshape(input, shape)
}

func reverse(f *interp.Frame, _ *ir.Op) *interp.Array {
	input := f.Array(0)
	if len(input.Shape) == 0 {
		return input
	}
	axis, strides := axisOf(f, input), slices.Clone(input.Strides)
	strides[axis] = -strides[axis]
	return input.View(input.Offset+(input.Shape[axis]-1)*input.Strides[axis], input.Shape, strides)
}

func slice(f *interp.Frame, _ *ir.Op) *interp.Array {
	input := f.Array(0)
	start, sizes := list(f, 1, len(input.Shape)), list(f, 2, len(input.Shape))
	for dim, size := range sizes {
		if size == inferred {
			sizes[dim] = input.Shape[dim] - start[dim]
		}
	}
	f.CheckSlice(input, start, sizes, nil)
	return input.Slice(start, sizes, nil)
}

func pad(f *interp.Frame, _ *ir.Op) *interp.Array {
	input := f.Array(0)
	var low, high []int64
	for pair := range slices.Chunk(list(f, 1, 2*len(input.Shape)), 2) {
		low, high = append(low, pair[0]), append(high, pair[1])
	}
	return f.Pad(input, low, high, single(f, f.Array(2)))
}

func tile(f *interp.Frame, op *ir.Op) *interp.Array {
	input := f.Array(0)
	var space, dims, shape []int64
	for dim, times := range list(f, 1, len(input.Shape)) {
		size := input.Shape[dim]
		if times == inferred && op.Type().IsRanked() && op.Type().Shape()[dim] != ir.Dynamic {
			times = op.Type().Shape()[dim] / max(size, 1)
		}
		space, dims = append(space, times, size), append(dims, int64(2*dim+1))
		f.CheckShape(space)
		shape = append(shape, ir.Product([]int64{times, size}))
	}
	return f.Reshape(input.Spread(space, dims...), shape)
}

// eachRow visits, for each entry [n, w] of indices, the row of values that it selects.
func eachRow(f *interp.Frame, values, indices *interp.Array, visit func(entry []int64, row *interp.Array)) {
	f.SameShape(values.Shape[:1], indices.Shape[:1])
	f.Spend(indices.Len())
	for entry := range interp.Indices(indices.Shape) {
		k := f.IntAt(indices, entry[0]*indices.Shape[1]+entry[1])
		if k < 0 || k >= values.Shape[1] {
			panic(f.UndefinedAt("index out of bounds", entry, "the index is %d, but there are %d rows", k, values.Shape[1]))
		}
		visit(entry, values.Sub(entry[0], k))
	}
}

func gather(f *interp.Frame, _ *ir.Op) *interp.Array {
	values, indices := ranked(f, 0, 3), ranked(f, 1, 2)
	result := f.NewArray(values.Type(), slices.Concat(indices.Shape, values.Shape[2:]))
	eachRow(f, values, indices, func(entry []int64, row *interp.Array) { f.Copy(result.Sub(entry...), row) })
	return result
}

func scatter(f *interp.Frame, _ *ir.Op) *interp.Array {
	result, indices, input := f.Clone(ranked(f, 0, 3)), ranked(f, 1, 2), ranked(f, 2, 3)
	f.SameShape(input.Shape[:2], indices.Shape)
	written := map[int64]bool{}
	eachRow(f, result, indices, func(entry []int64, row *interp.Array) {
		if written[row.Offset] && row.Len() > 0 {
			panic(f.UndefinedAt("repeated index", entry, "row %d was written before", f.IntAt(indices.Sub(entry...), 0)))
		}
		written[row.Offset] = true
		f.Copy(row, input.Sub(entry...))
	})
	return result
}
