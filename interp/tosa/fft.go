package tosa

import (
	"math"

	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
)

// complexArray is the real and the imaginary parts of a tensor, in f64.
type complexArray [2]*interp.Array

// fft runs fft2d and rfft2d as two products with a matrix of roots of unity.
func fft(f *interp.Frame, op *ir.Op) {
	widen := scalar.Op(scalar.Widen)
	signal := complexArray{widen.Convert(f.Machine, ranked(f, 0, 3), ir.F64)}
	height, width := signal[0].Shape[1], signal[0].Shape[2]
	if op.Is("tosa.fft2d") {
		signal[1] = widen.Convert(f.Machine, f.Array(1), ir.F64)
		f.SameShape(signal[0].Shape, signal[1].Shape)
	} else {
		signal[1], width = f.Splat(ir.F64, signal[0].Shape, interp.Value{}), width/2+1
	}
	inverse := op.Attr("inverse").Bool()
	for i, part := range transform(f, transform(f, signal, width, inverse), height, inverse) {
		f.GiveArray(i, widen.Convert(f.Machine, part, op.Type().Elem()))
	}
}

// transform takes [N, A, B] to [N, frequencies, A], by the first frequencies along B.
func transform(f *interp.Frame, signal complexArray, frequencies int64, inverse bool) (result complexArray) {
	shape := signal[0].Shape
	length := shape[2]
	space := []int64{shape[0], frequencies, shape[1], length}
	// wave is the cosine, advanced by so many quarter turns.
	wave := func(quarters int64) *interp.Array {
		if inverse {
			quarters = -quarters
		}
		return f.Generate(ir.F64, []int64{frequencies, length}, func(index []int64) interp.Value {
			return interp.FloatOf(ir.F64, cosine(4*(index[0]*index[1]%length)+(quarters+4)*length, length))
		}).Spread(space, 1, 3)
	}
	same := wave(0)
	for i, waves := range [2]complexArray{{same, wave(-1)}, {wave(1), same}} {
		result[i] = f.NewArray(ir.F64, space[:3])
		for part, y := range waves {
			reduce.Job{Result: result[i], Acc: result[i].Spread(space, 0, 1, 2), X: signal[part].Spread(space, 0, 2, 3), Y: y}.Run(f.Machine)
		}
	}
	return result
}

// cosine is that of steps / perQuarter quarter turns. It is exact for whole ones.
func cosine(steps, perQuarter int64) float64 {
	sin, cos := math.Sincos(math.Pi / 2 * float64(steps%perQuarter) / float64(perQuarter))
	return [...]float64{cos, -sin, -cos, sin}[steps/perQuarter%4]
}
