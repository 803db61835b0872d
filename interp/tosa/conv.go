package tosa

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
)

// windows pads an input of shape [N, places..., C] with fill, and returns the
// view of shape [N, outputs..., C, kernel...] that the op slides over it.
func windows(f *interp.Frame, input *interp.Array, kernel []int64, fill interp.Value) *interp.Array {
	op, rank := f.Site.Op, len(input.Shape)
	pads, steps, dilations := op.Attr("pad").Ints(), op.Attr("stride").Ints(), op.Attr("dilation").Ints()
	low, high := make([]int64, rank), make([]int64, rank)
	for i := range kernel {
		low[i+1], high[i+1] = pads[2*i], pads[2*i+1]
	}
	padded := f.Pad(input, low, high, fill)
	shape, strides := slices.Concat(padded.Shape, kernel), slices.Clone(padded.Strides)
	for i, size := range kernel {
		dilation := int64(1)
		if dilations != nil {
			dilation = dilations[i]
		}
		room := shape[i+1] - 1 - ir.Product([]int64{max(size-1, 0), dilation})
		if room < 0 || steps[i] < 1 || dilation < 1 {
			panic(f.Undefined("shape mismatch", "a kernel of %s does not fit the padded shape %s", interp.List(kernel), interp.List(padded.Shape)))
		}
		strides = append(strides, strides[i+1]*dilation)
		shape[i+1], strides[i+1] = room/steps[i]+1, strides[i+1]*steps[i]
	}
	return padded.View(padded.Offset, shape, strides)
}

// span returns count dimensions from first on.
func span(first, count int) []int64 { return interp.Others(first + count)[first:] }

// factors returns the input and the weights of a convolution, ready to be multiplied.
func factors(f *interp.Frame, rank int) (input, weights *interp.Array) {
	acc := f.Site.Op.Attr("acc_type").Type()
	return centred(f, ranked(f, 0, rank), 3, acc), centred(f, ranked(f, 1, rank), 4, acc)
}

// dot sums x * y over all but the first few dimensions of their shape.
func dot(f *interp.Frame, x, y *interp.Array, kept int) *interp.Array {
	sums := f.NewArray(x.Type(), x.Shape[:kept])
	reduce.Job{Result: sums, Acc: sums.Spread(x.Shape, span(0, kept)...), X: x, Y: y, Checked: true}.Run(f.Machine)
	return sums
}

func addBias(f *interp.Frame, sums *interp.Array) *interp.Array {
	out, add := f.Site.Op.Type().Elem(), scalar.Checked(num.Int.AddOverflow)
	if out.IsFloat() {
		add = scalar.AddF
	}
	widen := scalar.Op(scalar.Widen)
	return add.Map(f.Machine, widen.Convert(f.Machine, sums, out), perChannel(f, widen.Convert(f.Machine, f.Array(2), out), sums.Shape))
}

// convolve works in the space [N, outputs..., OC, kernel..., IC].
func convolve(f *interp.Frame, op *ir.Op) *interp.Array {
	n := len(op.Attr("stride").Ints())
	input, weights := factors(f, n+2)
	f.SameShape(input.Shape[n+1:], weights.Shape[n+1:])
	x := windows(f, input, weights.Shape[1:n+1], interp.Value{})
	space := slices.Concat(x.Shape[:n+1], weights.Shape)
	x = x.Spread(space, slices.Concat(span(0, n+1), span(2*n+2, 1), span(n+2, n))...)
	return addBias(f, dot(f, x, weights.Spread(space, span(n+1, n+2)...), n+2))
}

// depthwise works in the space [N, OH, OW, C, M, KH, KW].
func depthwise(f *interp.Frame, _ *ir.Op) *interp.Array {
	input, weights := factors(f, 4)
	f.SameShape(input.Shape[3:], weights.Shape[2:3])
	x := windows(f, input, weights.Shape[:2], interp.Value{})
	space := slices.Concat(x.Shape[:4], weights.Shape[3:], weights.Shape[:2])
	sums := dot(f, x.Spread(space, 0, 1, 2, 3, 5, 6), weights.Spread(space, 5, 6, 3, 4), 5)
	return addBias(f, f.Reshape(sums, []int64{space[0], space[1], space[2], space[3] * space[4]}))
}

// transposed adds the kernel, scaled by each input, to an output that out_pad then widens or crops.
func transposed(f *interp.Frame, op *ir.Op) *interp.Array {
	input, weights := factors(f, 4)
	f.SameShape(input.Shape[3:], weights.Shape[3:])
	steps, pads := op.Attr("stride").Ints(), op.Attr("out_pad").Ints()
	whole := []int64{input.Shape[0], 0, 0, weights.Shape[0]}
	shape, written, kept := slices.Clone(whole), make([]int64, 4), make([]int64, 4)
	for dim := 1; dim <= 2; dim++ {
		before, after := pads[2*dim-2], pads[2*dim-1]
		reach := (input.Shape[dim]-1)*steps[dim-1] + weights.Shape[dim]
		whole[dim], shape[dim] = max(before, 0)+reach+max(after, 0), before+reach+after
		written[dim], kept[dim] = max(before, 0), max(-before, 0)
	}
	sums := f.NewArray(input.Type(), whole)
	space, by := slices.Concat(input.Shape[:3], weights.Shape), sums.Strides // [N, IH, IW, OC, KH, KW, IC]
	acc := sums.View(sums.Sub(written...).Offset, space, []int64{by[0], by[1] * steps[0], by[2] * steps[1], by[3], by[1], by[2], 0})
	reduce.Job{Result: sums, Acc: acc, X: input.Spread(space, 0, 1, 2, 6), Y: weights.Spread(space, 3, 4, 5, 6), Checked: true}.Run(f.Machine)
	f.CheckSlice(sums, kept, shape, nil)
	return addBias(f, sums.Slice(kept, shape, nil))
}

// matmul works in the space [N, H, W, C].
func matmul(f *interp.Frame, op *ir.Op) *interp.Array {
	a, b := centred(f, ranked(f, 0, 3), 2, op.Type().Elem()), centred(f, ranked(f, 1, 3), 3, op.Type().Elem())
	f.SameShape(b.Shape, []int64{a.Shape[0], a.Shape[2], b.Shape[2]})
	space := []int64{a.Shape[0], a.Shape[1], b.Shape[2], a.Shape[2]}
	return dot(f, a.Spread(space, 0, 1, 3), b.Spread(space, 0, 3, 2), 3)
}
