package tosa

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// sampling says where the outputs along one dimension lie in the input.
type sampling struct{ size, numerator, denominator, offset int64 }

// at returns the two neighbours of an output, and their weights, which add up to the numerator.
func (s sampling) at(output int64) (places, weights [2]int64) {
	position := output*s.denominator + s.offset
	before, _ := affine.KindFloorDiv.Apply(position, s.numerator)
	past := position - before*s.numerator
	inside := func(i int64) int64 { return min(max(i, 0), s.size-1) }
	return [2]int64{inside(before), inside(before + 1)}, [2]int64{s.numerator - past, past}
}

func (s sampling) nearest(output int64) int64 {
	places, weights := s.at(output)
	if weights[1] >= weights[0] {
		return places[1]
	}
	return places[0]
}

func resize(f *interp.Frame, op *ir.Op) *interp.Array {
	input, scale, offset, border := ranked(f, 0, 4), list(f, 1, 4), list(f, 2, 2), list(f, 3, 2)
	if slices.Min(scale) <= 0 || input.Len() == 0 {
		panic(f.Undefined("invalid scale", "shape %s is scaled by %s", interp.List(input.Shape), interp.List(scale)))
	}
	var along [2]sampling
	shape, out := slices.Clone(input.Shape), op.Type().Elem()
	for i := range along {
		along[i] = sampling{shape[i+1], scale[2*i], scale[2*i+1], offset[i]}
		if op.Type().IsRanked() && op.Type().Shape()[i+1] != ir.Dynamic {
			shape[i+1] = op.Type().Shape()[i+1]
		} else {
			shape[i+1] = ((shape[i+1]-1)*scale[2*i]-offset[i]+border[i])/scale[2*i+1] + 1
		}
	}
	input = scalar.Op(scalar.Widen).Convert(f.Machine, input, out)
	if op.Enum("mode") == "BILINEAR" {
		return f.Generate(out, shape, func(index []int64) interp.Value { return blend(input, along, index) })
	}
	return f.Generate(out, shape, func(index []int64) interp.Value {
		return input.Get(index[0], along[0].nearest(index[1]), along[1].nearest(index[2]), index[3])
	})
}

// blend weighs four neighbours. An integer result is left scaled by the two numerators.
func blend(input *interp.Array, along [2]sampling, index []int64) interp.Value {
	rows, rowWeights := along[0].at(index[1])
	columns, columnWeights := along[1].at(index[2])
	t, unit := quant.Storage(input.Type()), float64(along[0].numerator*along[1].numerator)
	var whole int64
	var sum float64
	for corner := range 4 {
		v, weight := input.Get(index[0], rows[corner/2], columns[corner%2], index[3]), rowWeights[corner/2]*columnWeights[corner%2]
		switch {
		case v.Taint() != nil:
			return v
		case t.IsFloat():
			sum += float64(v.Float64(t) * (float64(weight) / unit))
		default:
			whole += num.SignExtend(v.Bits, t.Width()) * weight
		}
	}
	if t.IsFloat() {
		return interp.Number(scalar.Rounded(t.Format(), sum))
	}
	return interp.IntOf(t, whole)
}
