package tosa

import (
	"slices"

	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
)

// fold reduces some dimensions of a. With a nil combine, it makes sums that must not overflow.
func fold(f *interp.Frame, a *interp.Array, combine scalar.Op, start interp.Value, dims ...int64) *interp.Array {
	result := f.Filled(a.Type(), a.Pick(interp.Others(len(a.Shape), dims...)...).Shape, start)
	job := reduce.Over(result, a, dims...)
	job.Combine, job.Checked = combine, true
	job.Run(f.Machine)
	return result
}

func reduction(kind string) interp.Rule {
	return interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array {
		input := f.Array(0)
		if len(input.Shape) == 0 {
			return input
		}
		var combine scalar.Op
		var start interp.Value
		if kind == "min" || kind == "max" {
			combine, start = extremum(f, kind, input.Type())
		} else if kind != "add" {
			combine, start = scalar.Combiner(kind, quant.Storage(input.Type()))
		}
		axis, shape := axisOf(f, input), slices.Clone(input.Shape)
		shape[axis] = 1
		return f.Reshape(fold(f, input, combine, start, axis), shape)
	})
}

func maxPool(f *interp.Frame, op *ir.Op) *interp.Array {
	input := ranked(f, 0, 4)
	combine, lowest := extremum(f, "max", input.Type())
	return fold(f, windows(f, input, op.Attr("kernel").Ints(), lowest), combine, lowest, 4, 5)
}

// averagePool divides each sum by the number of places that were not padding.
func averagePool(f *interp.Frame, op *ir.Op) *interp.Array {
	input, acc, out := ranked(f, 0, 4), op.Attr("acc_type").Type(), f.Layout(op.Type().Elem())
	sum := func(a *interp.Array) *interp.Array {
		return fold(f, windows(f, a, op.Attr("kernel").Ints(), interp.Value{}), nil, interp.Value{}, 4, 5)
	}
	sums := sum(centred(f, input, 1, acc))
	counts := sum(f.Splat(ir.I32, []int64{1, input.Shape[1], input.Shape[2], 1}, interp.Int(1))).Broadcast(sums.Shape)
	zero := zeroPoint(f, 2)
	return f.Map(f.Kernel(interp.Formula{Exact: func(sum, count, _ num.Int) (num.Int, *interp.Fault) {
		if acc.IsFloat() {
			mean := num.FloatFromBits(acc.Format(), sum).Div(num.FloatFromInt(acc.Format(), count, true))
			return mean.Convert(out.Type.Format()).Bits(), nil
		}
		multiplier, shift := reciprocalScale(max(count.Int64(), 1))
		mean, fault := scaling{wide: true}.apply(sum.Int64(), multiplier, shift)
		return saturate(mean+zero, out.Width, isSigned(out.Type)), fault
	}}, acc, ir.I32), out.Type, sums, counts)
}

// argmax gives the first place that holds the maximum, or 0 if all hold NaNs that are ignored.
func argmax(f *interp.Frame, op *ir.Op) *interp.Array {
	input := f.Array(0)
	t, axis := quant.Storage(input.Type()), axisOf(f, input)
	combine, lowest := extremum(f, "max", t)
	maxima := fold(f, input, combine, lowest, axis)
	rows := input.Pick(append(interp.Others(len(input.Shape), axis), axis)...)
	propagates := t.IsFloat() && op.Enum("nan_mode") != "IGNORE"
	matches := func(x, maximum num.Int) bool {
		if !t.IsFloat() {
			return x == maximum
		}
		v := num.FloatFromBits(t.Format(), x)
		return propagates && v.IsNaN() || v.Cmp(num.FloatFromBits(t.Format(), maximum)) == num.Equal
	}
	return f.Generate(op.Type().Elem(), maxima.Shape, func(index []int64) interp.Value {
		maximum, row := maxima.Get(index...), rows.Sub(index...)
		if maximum.Taint() != nil {
			return maximum
		}
		for i := range row.Shape[0] {
			if matches(row.Get(i).Number(t.Width()), maximum.Number(t.Width())) {
				return interp.IntOf(op.Type().Elem(), i)
			}
		}
		return interp.IntOf(op.Type().Elem(), 0)
	})
}
