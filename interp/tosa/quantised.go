package tosa

import (
	"math/bits"

	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

var (
	negativeMultiplier = unpredictable("negative multiplier")
	valueTooLarge      = unpredictable("value too large for its shift")
	zeroPointOverflow  = unpredictable("overflow from the output zero point")
	steepTable         = unpredictable("table slope outside i16")
)

// scaling is how a value is multiplied by multiplier / 2^shift.
type scaling struct{ wide, doubleRound bool }

func (s scaling) apply(value, multiplier, shift int64) (int64, *interp.Fault) {
	switch {
	case multiplier < 0:
		return 0, negativeMultiplier
	case shift < 2 || shift > 62:
		return 0, badShift
	case s.wide && (value < -1<<(shift-1) || value >= 1<<(shift-1)):
		return 0, valueTooLarge
	}
	scaled, fits := s.scale(value, multiplier, shift)
	return scaled, scalar.When(!fits, overflow)
}

// scale is apply without its conditions. fits says whether the result is an i32.
func (s scaling) scale(value, multiplier, shift int64) (scaled int64, fits bool) {
	round := int64(uint64(1) << shift >> 1)
	if s.doubleRound && shift > 31 {
		round += (value>>63 | 1) << 30
	}
	high, low := bits.Mul64(uint64(value), uint64(multiplier))
	low, carry := bits.Add64(low, uint64(round), 0)
	high += carry - uint64(value>>63&multiplier) - uint64(multiplier>>63&value)
	scaled = int64(high<<(64-shift) | low>>shift)
	return scaled, scaled == int64(int32(scaled)) && int64(high)>>shift == scaled>>63
}

func scalingOf(op *ir.Op, wide bool) scaling {
	return scaling{wide, wide && op.Enum("rounding_mode") == "DOUBLE_ROUND"}
}

// applyScaleRule has few conditions, since tosa.mul lowers to this op as well as tosa.rescale.
func applyScaleRule(s *interp.Site) interp.Step {
	scale, width := scalingOf(s.Op, true), s.Op.Type().Elem().Width()
	return s.Elementwise(interp.Formula{Exact: func(value, multiplier, shift num.Int) (num.Int, *interp.Fault) {
		if shift.Uint64() > 63 {
			return value, badShift
		}
		scaled, _ := scale.scale(value.Int64(), multiplier.Int64(), shift.Int64())
		return num.NewInt(width, scaled), nil
	}})
}

func rescale(f *interp.Frame, op *ir.Op) *interp.Array {
	input, out := f.Array(0), f.Layout(op.Type().Elem())
	signedIn, signedOut := !op.Attr("input_unsigned").Bool(), !op.Attr("output_unsigned").Bool()
	from := extend(num.NewInt(input.Elem.Width, zeroPoint(f, 3)), signedIn)
	to := extend(num.NewInt(out.Width, zeroPoint(f, 4)), signedOut)
	scale := scalingOf(op, op.Attr("scale32").Bool())
	formula := interp.Formula{Exact: func(x, multiplier, shift num.Int) (num.Int, *interp.Fault) {
		scaled, fault := scale.apply(extend(x, signedIn)-from, multiplier.Int64(), shift.Int64())
		if scaled += to; fault == nil && scaled != int64(int32(scaled)) {
			fault = zeroPointOverflow
		}
		return saturate(scaled, out.Width, signedOut), fault
	}}
	multipliers, shifts := perChannel(f, f.Array(1), input.Shape), perChannel(f, f.Array(2), input.Shape)
	return f.Map(f.Kernel(formula, input.Type(), multipliers.Type(), shifts.Type()), out.Type, input, multipliers, shifts)
}

// perChannel repeats a list with one entry, or one for each place in the last dimension of shape.
func perChannel(f *interp.Frame, list *interp.Array, shape []int64) *interp.Array {
	if list.Len() == 1 {
		return f.Reshape(list, nil).Broadcast(shape)
	}
	f.SameShape(list.Shape, shape[max(len(shape)-1, 0):])
	return list.Broadcast(shape)
}

func table(f *interp.Frame, t *ir.Type) scalar.Op {
	const fractionBits = 7
	entries, wanted := f.IntsOf(f.Array(1)), 256
	if t.Width() == 16 {
		wanted = 513
	} else if t.Width() != 8 {
		panic(interp.Unsupported("a table for %v", t))
	}
	if len(entries) != wanted {
		panic(f.Undefined("wrong table length", "the table has %d entries, but %v needs %d", len(entries), t, wanted))
	}
	return func(s scalar.Spec) interp.Formula {
		return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) {
			place := x.Int64() + 1<<(t.Width()-1)
			if t.Width() == 8 {
				return num.NewInt(s.Out.Width(), entries[place]), nil
			}
			base := entries[place>>fractionBits]
			slope := entries[place>>fractionBits+1] - base
			return num.NewInt(s.Out.Width(), base<<fractionBits+slope*(place%(1<<fractionBits))),
				scalar.When(slope != int64(int16(slope)), steepTable)
		}}
	}
}

// centred returns an operand less the zero point in another, in the type of an accumulator.
func centred(f *interp.Frame, a *interp.Array, zeroPointOperand int, acc *ir.Type) *interp.Array {
	a = scalar.Op(scalar.Widen).Convert(f.Machine, a, acc)
	if zero := zeroPoint(f, zeroPointOperand); zero != 0 {
		return scalar.Op(scalar.Sub).Map(f.Machine, a, f.Splat(acc, a.Shape, interp.IntOf(quant.Storage(acc), zero)))
	}
	return a
}

// reciprocalScale returns the multiplier and shift that divide by count.
func reciprocalScale(count int64) (multiplier, shift int64) {
	magnitude := int64(bits.Len64(uint64(count - 1)))
	return (1<<30 + 1) << magnitude / count, 30 + magnitude
}
