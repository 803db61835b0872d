// Package vector gives the vector dialect its meaning. Scalable vectors run with a vscale of 1.
package vector

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{
		"print": interp.Does(printVector), "fma": scalar.Rule(scalar.FMA),
		"vscale": VScale, "step": Step, "from_elements": interp.FromElements, "to_elements": interp.Does(toElements),
		"extract": interp.Gives(extract), "insert": interp.Gives(insert),
		"extract_strided_slice": interp.Makes(extractSlice), "insert_strided_slice": interp.Makes(insertSlice),
		"scalable.extract": ExtractPart, "scalable.insert": InsertPart(0, 1),
		"shuffle": Shuffle, "interleave": Interleave, "deinterleave": interp.Does(deinterleave), "bitcast": interp.Makes(bitcast),

		"broadcast":  interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return f.AsArray(0).Broadcast(op.Type().Shape()) }),
		"shape_cast": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return f.Reshape(f.Array(0), op.Type().Shape()) }),
		"transpose": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Array(0).Pick(op.Attr("permutation").Ints()...)
		}),

		"mask": interp.Does(masked), "yield": interp.Nothing,
		"create_mask":   interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return corner(f, op, f.IntsFrom(0)) }),
		"constant_mask": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return corner(f, op, op.Attr("mask_dim_sizes").Ints()) }),

		"reduction": interp.Gives(reduction), "multi_reduction": interp.Gives(multiReduction),
		"contract": interp.Gives(contract), "outerproduct": interp.Makes(outerProduct), "scan": interp.Does(scan),

		"load": interp.Makes(load), "store": interp.Does(store), "type_cast": interp.Makes(typeCast),
		"maskedload": maskedLoad(contiguous), "expandload": maskedLoad(compressed), "gather": maskedLoad(indexed),
		"maskedstore": maskedStore(contiguous), "compressstore": maskedStore(compressed), "scatter": maskedStore(indexed),
		"transfer_read": interp.Borrowing(interp.Makes(transferRead)), "transfer_write": interp.Does(transferWrite),
	}
}

// VScale is the rule of an op that gives the scale of scalable vectors.
func VScale(s *interp.Site) interp.Step {
	return interp.Constant(func(*interp.Machine, *ir.Op) interp.Value { return interp.Int(1) })(s)
}

// Step is the rule of an op that gives 0, 1, 2 and so on.
func Step(s *interp.Site) interp.Step {
	return interp.Constant(func(m *interp.Machine, op *ir.Op) interp.Value {
		elem := op.Type().Elem()
		return m.Generate(elem, op.Type().Shape(), func(index []int64) interp.Value { return interp.IntOf(elem, index[0]) }).Value()
	})(s)
}

func toElements(f *interp.Frame, _ *ir.Op) {
	for i, slot := range f.Site.Out {
		f.Slots[slot] = f.Array(0).At(int64(i))
	}
}

// valueOf returns a as a value of type t, which is a scalar if a has no dimensions.
func valueOf(a *interp.Array, t *ir.Type) interp.Value {
	if t.IsVector() {
		return a.Value()
	}
	return a.At(0)
}

// Outside returns the poison that an op gives if position lies outside a, or else nil.
func Outside(f *interp.Frame, a *interp.Array, position ...int64) *interp.Value {
	for dim, i := range position {
		if op := f.Site.Op; i < 0 || i >= a.Shape[dim] {
			return new(f.Uniform(op.Type(), f.Poison(op, "the position is outside the vector")))
		}
	}
	return nil
}

func extract(f *interp.Frame, op *ir.Op) interp.Value {
	source, position := f.Array(0), f.Mixed("dynamic_position", "static_position")
	if poison := Outside(f, source, position...); poison != nil {
		return *poison
	}
	part := source.Sub(position...)
	if op.Type().IsVector() {
		part = f.Reshape(part, op.Type().Shape())
	}
	return valueOf(part, op.Type())
}

func insert(f *interp.Frame, _ *ir.Op) interp.Value {
	result, position := f.Clone(f.Array(1)), f.Mixed("dynamic_position", "static_position")
	if poison := Outside(f, result, position...); poison != nil {
		return *poison
	}
	part := result.Sub(position...)
	f.Copy(part, f.Reshape(f.AsArray(0), part.Shape))
	return result.Value()
}

func extractSlice(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Array(0).Slice(op.Attr("offsets").Ints(), op.Type().Shape(), op.Attr("strides").Ints())
}

func insertSlice(f *interp.Frame, op *ir.Op) *interp.Array {
	source, result, offsets := f.Array(0), f.Clone(f.Array(1)), op.Attr("offsets").Ints()
	leading := len(offsets) - len(source.Shape)
	f.Copy(result.Sub(offsets[:leading]...).Slice(offsets[leading:], source.Shape, op.Attr("strides").Ints()), source)
	return result
}

// partOf returns the stretch of a that starts at the op's "pos" and has the size of part.
func partOf(f *interp.Frame, a *interp.Array, part *ir.Type) *interp.Array {
	start := []int64{f.Site.Op.Attr("pos").Int64()}
	f.CheckSlice(a, start, part.Shape(), nil)
	return a.Slice(start, part.Shape(), nil)
}

// ExtractPart is the rule of an op that reads a shorter vector at "pos".
func ExtractPart(s *interp.Site) interp.Step {
	return func(f *interp.Frame) { f.GiveArray(0, partOf(f, f.Array(0), s.Op.Type())) }
}

// InsertPart makes the rule of an op that puts one operand into another at "pos".
func InsertPart(part, whole int) interp.Rule {
	return interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
		result := f.Clone(f.Array(whole))
		f.Copy(partOf(f, result, op.Operand(part).Type()), f.Array(part))
		return result
	})
}

// Shuffle is the rule of an op whose "mask" picks among the rows of two vectors.
func Shuffle(s *interp.Site) interp.Step {
	t, picks := s.Op.Type(), s.Op.Attr("mask").Ints()
	poison := s.Machine.Poison(s.Op, "the mask selects no element")
	return func(f *interp.Frame) {
		first, second := f.Array(0), f.Array(1)
		if len(first.Shape) == 0 {
			first, second = first.Broadcast([]int64{1}), second.Broadcast([]int64{1})
		}
		rowSize := t.NumElements() / t.Shape()[0]
		result := f.NewArray(t.Elem(), t.Shape())
		for i := range t.NumElements() {
			v := poison
			if pick := picks[i/rowSize]; pick >= first.Shape[0] {
				v = second.At((pick-first.Shape[0])*rowSize + i%rowSize)
			} else if pick >= 0 {
				v = first.At(pick*rowSize + i%rowSize)
			}
			result.SetAt(i, v)
		}
		f.Give(result.Value())
	}
}

// Interleave is the rule of an op that takes elements from two vectors in turn.
func Interleave(s *interp.Site) interp.Step {
	return func(f *interp.Frame) {
		result := f.NewArray(s.Op.Type().Elem(), s.Op.Type().Shape())
		for i, half := range Halves(result) {
			f.Copy(half, f.Array(i).Broadcast(half.Shape))
		}
		f.Give(result.Value())
	}
}

// Halves returns the elements of a at even and at odd places of its last dimension.
func Halves(a *interp.Array) [2]*interp.Array {
	shape, strides, last := slices.Clone(a.Shape), slices.Clone(a.Strides), len(a.Shape)-1
	shape[last], strides[last] = shape[last]/2, strides[last]*2
	return [2]*interp.Array{a.View(a.Offset, shape, strides), a.View(a.Offset+a.Strides[last], shape, strides)}
}

func deinterleave(f *interp.Frame, _ *ir.Op) {
	halves := Halves(f.Array(0))
	f.Give(halves[0].Value(), halves[1].Value())
}

func bitcast(f *interp.Frame, op *ir.Op) *interp.Array {
	from, to := op.Operand(0).Type(), op.Type()
	result, outer := f.NewArray(to.Elem(), to.Shape()), max(to.Rank()-1, 0)
	for index := range interp.Indices(to.Shape()[:outer]) {
		row := f.Bitcast(f.Array(0).Sub(index...).Value(), from.WithShape(from.Shape()[outer:]), to.WithShape(to.Shape()[outer:]))
		f.Copy(result.Sub(index...), row.Array())
	}
	return result
}

// corner returns the mask that is set where each index is below its size.
func corner(f *interp.Frame, op *ir.Op, sizes []int64) *interp.Array {
	return f.Generate(ir.I1, op.Type().Shape(), func(index []int64) interp.Value {
		for dim, size := range sizes {
			if size <= 0 || dim < len(index) && index[dim] >= size {
				return interp.Bool(false)
			}
		}
		return interp.Bool(true)
	})
}

// masked runs a vector.mask. The op inside finds the mask with maskOf.
func masked(f *interp.Frame, op *ir.Op) {
	f.Enter(0)
	if op.Input("passthru") != nil {
		f.GiveArray(0, f.Select(f.Array(0), f.Slots[f.Site.Out[0]].Array(), f.Array(1)))
	}
}

// maskOf returns the mask of the vector.mask around the running op, or nil.
func maskOf(f *interp.Frame) *interp.Array {
	if parent := f.Site.Op.Parent(); parent.Is("vector.mask") {
		return f.Slots[f.Site.SlotOf(parent.Operand(0))].Array()
	}
	return nil
}
