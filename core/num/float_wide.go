package num

import (
	"math"
	"math/big"
)

// f80 and f128 compute with big.Float, as does anything that a float64 would
// round twice.

const (
	wideTopExponent = 0x7FFF
	// workingBits is enough to round to any format from a sticky last bit.
	workingBits = 128
)

// fields splits the bits of an f80 or f128, less the leading one that f80 stores.
func (x Float) fields() (negative bool, exponent int, high, low uint64) {
	if x.format == F80 {
		return x.high>>15 != 0, int(x.high & wideTopExponent), 0, x.low &^ signBit64
	}
	return x.high>>63 != 0, int(x.high >> 48 & wideTopExponent), x.high & Mask(48), x.low
}

// standIn returns a float64 with the class and sign of x.
func (x Float) standIn() float64 {
	if !x.format.isWide() {
		return x.format.Decode(x.low)
	}
	negative, exponent, high, low := x.fields()
	v := 1.0
	switch {
	case exponent == wideTopExponent && high|low != 0:
		v = math.Float64frombits(quietNaN64)
	case exponent == wideTopExponent:
		v = math.Inf(1)
	case exponent == 0 && high|low == 0:
		v = 0
	}
	if negative {
		return math.Copysign(v, -1)
	}
	return v
}

func wideNaN(format Format, v float64) Float {
	x := Float{F128, 0, wideTopExponent<<48 | 1<<47}
	if format == F80 {
		x = Float{F80, 3 << 62, wideTopExponent}
	}
	return x.withSign(math.Signbit(v))
}

// big returns x, which must not be a NaN, exactly.
func (x Float) big() *big.Float {
	if !x.format.isWide() || x.IsInf() || x.IsZero() {
		return big.NewFloat(x.standIn())
	}
	l := &layouts[x.format]
	negative, exponent, _, _ := x.fields()
	significand := x.Bits().Trunc(l.fraction).Big(false)
	significand.SetBit(significand, l.fraction, uint(min(exponent, 1)))
	if negative {
		significand.Neg(significand)
	}
	v := new(big.Float).SetInt(significand)
	return v.SetMantExp(v, max(exponent, 1)-l.bias-l.fraction)
}

// fromBig returns the value of a format that is nearest to v.
func fromBig(format Format, v *big.Float) Float {
	switch {
	case format == F64:
		nearest, _ := v.Float64()
		return NewFloat(F64, nearest)
	case !format.isWide():
		return NewFloat(format, oddFloat64(v))
	}
	l := &layouts[format]
	magnitude := new(big.Int)
	if v.Sign() != 0 {
		field := max(v.MantExp(nil)-1+l.bias, 1)
		if v.IsInf() || field >= wideTopExponent {
			magnitude.Lsh(big.NewInt(wideTopExponent), uint(l.fraction))
		} else {
			scaled := new(big.Float).SetMantExp(v, l.bias+l.fraction-field)
			magnitude.Lsh(big.NewInt(int64(field-1)), uint(l.fraction))
			magnitude.Add(magnitude, nearestInt(scaled.Abs(scaled)))
		}
	}
	x := FloatFromBits(format, IntFromBig(128, magnitude))
	if format == F80 {
		x.high = x.high<<1 | x.low>>63
		x.low = x.low&^signBit64 | min(x.high, 1)<<63
	}
	return x.withSign(v.Signbit())
}

// nearestInt rounds v, which is not negative, with ties to even.
func nearestInt(v *big.Float) *big.Int {
	twice, accuracy := new(big.Float).SetMantExp(v, 1).Int(nil)
	if twice.Bit(0) == 1 && (accuracy != big.Exact || twice.Bit(1) == 1) {
		twice.Add(twice, big.NewInt(1))
	}
	return twice.Rsh(twice, 1)
}

// oddFloat64 rounds v to odd, so that rounding again to a narrower format
// gives what rounding once would.
func oddFloat64(v *big.Float) float64 {
	nearest, accuracy := v.Float64()
	return toOdd(nearest, -float64(accuracy))
}

// toOdd rounds to odd the number that lies a little off nearest, on the side of miss.
func toOdd(nearest, miss float64) float64 {
	if miss == 0 || math.Float64bits(nearest)&1 == 1 {
		return nearest
	}
	return math.Nextafter(nearest, math.Copysign(math.Inf(1), miss))
}

// working returns a big.Float to hold a result that sticky will finish.
func working() *big.Float { return new(big.Float).SetPrec(workingBits).SetMode(big.ToZero) }

// sticky adds a low bit to a truncated result that was not exact.
func sticky(v *big.Float) *big.Float {
	if v.Acc() == big.Exact {
		return v
	}
	bit := new(big.Float).SetMantExp(big.NewFloat(float64(v.Sign())), v.MantExp(nil)-workingBits-1)
	return v.SetPrec(workingBits+1).Add(v, bit)
}
