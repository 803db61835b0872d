package tosalower

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

const needsConstantShapes = "its shape operands must be constants"

func repeated(number int64, count int) []iface.Mixed {
	return slices.Repeat(ir.List(iface.Static(number)), count)
}

func lowerConcat(b emitter, in []*ir.Value) []*ir.Value {
	axis, rank := b.index(int64(b.axis())), b.result.Rank()
	sizes := b.sizes(in[0])
	starts := ir.List(iface.Static(0))
	for _, v := range in[1:] {
		starts = append(starts, sizes[b.axis()])
		size := b.rw.OrFold(b.Value("tensor.dim", ir.Index, v, axis))
		sizes[b.axis()] = iface.Known(b.rw.OrFold(b.add(arith.IndexValue(b.Builder, sizes[b.axis()]), size)))
	}
	result := b.empty(b.result, dynamicSizes(b.result.Shape(), func(dim int) *ir.Value { return arith.IndexValue(b.Builder, sizes[dim]) }))
	for i, v := range in {
		slice := iface.Slice{Offsets: repeated(0, rank), Sizes: b.sizes(v), Strides: repeated(1, rank)}
		slice.Offsets[b.axis()] = starts[i]
		result = b.rw.OrFold(slice.Build(b.Builder, "tensor.insert_slice", ir.List(b.result), v, result).Result())
	}
	return ir.List(result)
}

func lowerPad(b emitter, in []*ir.Value) []*ir.Value {
	amounts := denseInts(b.op.Operand(1))
	if amounts == nil {
		return b.decline(needsConstantShapes)
	}
	value := b.rw.OrFold(b.extract(in[2], b.index(0)))
	return ir.List(b.pad(b.result, in[0], value, ir.Each(amounts, func(n int64) iface.Mixed { return iface.Dynamic(b.index(n)) })))
}

func lowerSlice(b emitter, in []*ir.Value) []*ir.Value {
	starts, lengths := denseInts(b.op.Operand(1)), denseInts(b.op.Operand(2))
	if starts == nil || lengths == nil {
		return b.decline(needsConstantShapes)
	}
	slice := iface.Slice{Offsets: ir.Each(starts, iface.Static), Sizes: ir.Each(lengths, iface.Static), Strides: repeated(1, len(starts))}
	for dim, length := range lengths {
		extent := in[0].Type().Shape()[dim]
		if starts[dim] < 0 || length < -1 || extent != ir.Dynamic && starts[dim]+max(length, 1) > extent ||
			length != -1 && !ir.CompatibleSize(length, b.result.Shape()[dim]) {
			return b.decline("its start and size must fit its input and its result")
		}
	}
	for dim, length := range lengths {
		if length == -1 {
			slice.Sizes[dim] = iface.Dynamic(b.sub(b.dim(in[0], dim), b.index(starts[dim])))
		}
	}
	for _, shape := range b.op.Operands()[1:] {
		if shape.HasOneUse() {
			b.rw.Erase(shape.Op())
		}
	}
	shape, _ := iface.Split(slice.Sizes)
	return ir.List(slice.Build(b.Builder, "tensor.extract_slice", ir.List(b.result.WithShape(shape)), in[0]).Result())
}

// lowerReshape collapses to a shape that both sides can be grouped into, and expands from there.
func lowerReshape(b emitter, in []*ir.Value) []*ir.Value {
	from, to := in[0].Type(), denseInts(b.op.Operand(1))
	if to == nil {
		return b.decline(needsConstantShapes)
	}
	if to = to[:b.result.Rank()]; len(to) == 0 {
		from = from.WithShape(slices.Repeat([]int64{1}, from.Rank()))
	}
	switch open := slices.Index(to, -1); {
	case from.IsStatic() && open >= 0:
		to[open] = 1
		to[open] = from.NumElements() / max(1, ir.Product(to))
	case !from.IsStatic():
		to[max(open, 0)] = ir.Dynamic
	}
	common := commonShape(from.Shape(), to)
	v := b.foldedCast(from, in[0])
	v = b.rw.OrFold(iface.Collapse(b.Builder, from.WithShape(common), v, grouping(from.Shape(), common)))
	return ir.List(b.foldedCast(b.result, b.rw.OrFold(tensor.Expand(b.Builder, v, to, grouping(to, common)))))
}

func (b emitter) foldedCast(t *ir.Type, v *ir.Value) *ir.Value {
	return b.rw.OrFold(b.Value("tensor.cast", t, v))
}

// commonShape returns the sizes of the shortest runs of dimensions that hold as much in a as in b.
func commonShape(a, b []int64) (common []int64) {
	if len(a) > 0 && len(b) > 0 && ir.CountDynamic(a)+ir.CountDynamic(b) > 0 {
		return ir.List(ir.Dynamic)
	}
	for len(a) > 0 && len(b) > 0 {
		x, y := a[0], b[0]
		for a, b = a[1:], b[1:]; x < y && len(a) > 0 || y < x && len(b) > 0; {
			if x < y {
				x, a = x*a[0], a[1:]
			} else {
				y, b = y*b[0], b[1:]
			}
		}
		common = append(common, x)
	}
	return common
}

// grouping says which dimensions of shape make up each of common. Sizes of 1
// join the group ahead of them, unless common has one to match.
func grouping(shape, common []int64) iface.Reassociation {
	groups, dim := make(iface.Reassociation, len(common)), 0
	for i, want := range common {
		last := i == len(common)-1
		for size := int64(1); dim < len(shape) && (last || groups[i] == nil || size < want || shape[dim] == 1 && common[i+1] != 1); dim++ {
			groups[i], size = append(groups[i], int64(dim)), size*shape[dim]
		}
	}
	return groups
}
