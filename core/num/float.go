package num

import (
	"math"
	"math/big"
)

// Float is a value of some Format. == compares bits, not numbers.
type Float struct {
	format    Format
	low, high uint64
}

// NewFloat returns the value of a format that is nearest to v.
func NewFloat(format Format, v float64) Float {
	switch {
	case !format.isWide():
		return Float{format: format, low: format.Encode(v)}
	case math.IsNaN(v):
		return wideNaN(format, v)
	}
	return fromBig(format, big.NewFloat(v))
}

// FloatFromBits returns the float with the given bits.
func FloatFromBits(format Format, bits Int) Float {
	return Float{format, bits.low, IntFromBytes(64, bits.high).low}
}

// FloatFromInt returns the float nearest to x.
func FloatFromInt(format Format, x Int, signed bool) Float {
	switch {
	case signed && x.Fits(fraction64, true):
		return NewFloat(format, float64(x.Int64()))
	case !signed && x.Fits(fraction64, false):
		return NewFloat(format, float64(x.low))
	}
	return fromBig(format, new(big.Float).SetInt(x.Big(signed)))
}

// NaN returns a quiet NaN, or zero in a format that has none.
func NaN(format Format) Float { return NewFloat(format, math.Float64frombits(quietNaN64)) }

// Inf returns an infinity, or what an overflow gives in a format that has none.
func Inf(format Format, negative bool) Float {
	return NewFloat(format, math.Inf(1)).withSign(negative)
}

// Largest returns the finite value that is furthest from zero.
func Largest(format Format, negative bool) Float {
	x := Float{format: format}
	switch format {
	case F80:
		x.low, x.high = math.MaxUint64, wideTopExponent-1
	case F128:
		x.low, x.high = math.MaxUint64, wideTopExponent<<48-1
	case scaleFormat:
		x.low = 0xFE
	default:
		x.low = layouts[format].largest()
	}
	return x.withSign(negative)
}

// Format returns the format of x.
func (x Float) Format() Format { return x.format }

// Bits returns the bits of x.
func (x Float) Bits() Int {
	if !x.format.isWide() {
		return NewUint(x.format.Width(), x.low)
	}
	return Int{x.format.Width(), x.low, string(NewUint(x.format.Width()-64, x.high).AppendBytes(nil))}
}

// Float64 returns the nearest float64, which is exact up to 64 bits.
func (x Float) Float64() float64 {
	if !x.format.isWide() {
		return x.format.Decode(x.low)
	}
	if x.IsNaN() {
		return x.standIn()
	}
	v, _ := x.big().Float64()
	return v
}

// Convert returns the nearest value of another format.
func (x Float) Convert(format Format) Float { return x.ConvertRounded(format, NearestEven) }

// ConvertRounded is Convert with a choice of rounding, which applies to
// formats narrower than f64.
func (x Float) ConvertRounded(format Format, mode Rounding) Float {
	switch {
	case format == x.format:
		return x
	case x.format.isWide() && x.IsFinite() && format.Width() < 64:
		return Float{format: format, low: format.EncodeRounded(oddFloat64(x.big()), mode)}
	case x.format.isWide() && !x.IsNaN():
		return fromBig(format, x.big())
	case format.isWide():
		return NewFloat(format, x.Float64())
	}
	return Float{format: format, low: format.EncodeRounded(x.Float64(), mode)}
}

// ConvertExact is Convert that also reports whether nothing was lost.
func (x Float) ConvertExact(format Format) (Float, bool) {
	converted := x.Convert(format)
	return converted, converted.Convert(x.format) == x
}

// ToInt rounds x toward zero. ok is false if the result does not fit.
func (x Float) ToInt(width int, signed bool) (result Int, ok bool) {
	if !x.IsFinite() {
		return NewUint(width, 0), false
	}
	if v := x.Float64(); !x.format.isWide() && math.Abs(v) < 1<<63 {
		whole := NewInt(64, int64(v))
		return whole.SExt(width), whole.Fits(width, signed) && (signed || !whole.IsNegative())
	}
	whole, _ := x.big().Int(nil)
	result = IntFromBig(width, whole)
	return result, result.Big(signed).Cmp(whole) == 0
}

// IsNaN reports whether x is not a number.
func (x Float) IsNaN() bool { return math.IsNaN(x.standIn()) }

// IsInf reports whether x is an infinity.
func (x Float) IsInf() bool { return math.IsInf(x.standIn(), 0) }

// IsFinite reports whether x is neither an infinity nor a NaN.
func (x Float) IsFinite() bool { return math.Abs(x.standIn()) <= math.MaxFloat64 }

// IsZero reports whether x is a zero of either sign.
func (x Float) IsZero() bool { return x.standIn() == 0 }

// IsNegative reports whether the sign bit is set.
func (x Float) IsNegative() bool { return math.Signbit(x.standIn()) }

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (x Float) IsNormal() bool {
	if x.format == scaleFormat {
		return x.IsFinite()
	}
	return x.IsFinite() && x.Abs().Bits().ActiveBits() > layouts[x.format].fraction
}

// Is reports whether x is exactly v, with the same sign.
func (x Float) Is(v float64) bool { return x == NewFloat(x.format, v) && x.Float64() == v }

// Neg flips the sign, where the format allows.
func (x Float) Neg() Float {
	l := &layouts[x.format]
	switch {
	case x.format.isWide():
		x.high ^= 1 << (l.width - 65)
	case x.format == scaleFormat, l.specials == nanNegZero && x.low&^l.signBit() == 0:
	default:
		x.low ^= l.signBit()
	}
	return x
}

// Abs clears the sign.
func (x Float) Abs() Float { return x.withSign(false) }

// CopySign returns x with the sign of y.
func (x Float) CopySign(y Float) Float { return x.withSign(y.IsNegative()) }

func (x Float) withSign(negative bool) Float {
	if x.IsNegative() != negative {
		return x.Neg()
	}
	return x
}
