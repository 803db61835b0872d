package num

import (
	"math"
	"math/big"
)

// Formats narrower than f64 compute in float64, which has more than twice
// their precision, so that the second rounding does no harm.

// result rounds the float64 outcome of an operation. A NaN is chosen here,
// since processors differ: the first among the operands, or else a new one.
func result(v float64, operands ...Float) Float {
	format := operands[0].format
	if !math.IsNaN(v) {
		return NewFloat(format, v)
	}
	for _, x := range operands {
		if x.IsNaN() {
			return NewFloat(format, math.Float64frombits(math.Float64bits(x.standIn())|quietBit64))
		}
	}
	return NaN(format)
}

// binary finishes an operation whose outcome on the stand-ins of x and y is v.
func (x Float) binary(y Float, v float64, exact func(z, x, y *big.Float) *big.Float) Float {
	if !x.format.isWide() || math.IsNaN(v) {
		return result(v, x, y)
	}
	return fromBig(x.format, sticky(exact(working(), x.big(), y.big())))
}

// Add returns x + y. Like all arithmetic here, it rounds once, to nearest even.
func (x Float) Add(y Float) Float { return x.binary(y, x.standIn()+y.standIn(), (*big.Float).Add) }

// Sub returns x - y.
func (x Float) Sub(y Float) Float { return x.binary(y, x.standIn()-y.standIn(), (*big.Float).Sub) }

// Mul returns x * y.
func (x Float) Mul(y Float) Float { return x.binary(y, x.standIn()*y.standIn(), (*big.Float).Mul) }

// Div returns x / y.
func (x Float) Div(y Float) Float { return x.binary(y, x.standIn()/y.standIn(), (*big.Float).Quo) }

// Rem returns the remainder with the sign of x, as C's fmod does.
func (x Float) Rem(y Float) Float {
	v := math.Mod(x.standIn(), y.standIn())
	switch {
	case !x.format.isWide() || math.IsNaN(v):
		return result(v, x, y)
	case y.IsInf():
		return x
	}
	dividend, _ := x.big().Rat(nil)
	divisor, _ := y.big().Rat(nil)
	ratio := new(big.Rat).Quo(dividend, divisor)
	ratio.SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
	dividend.Sub(dividend, ratio.Mul(ratio, divisor))
	return fromBig(x.format, working().SetRat(dividend)).CopySign(x)
}

// FMA returns x*y + z.
func (x Float) FMA(y, z Float) Float {
	a, b, c := x.standIn(), y.standIn(), z.standIn()
	v := math.FMA(a, b, c)
	switch {
	case x.format == F64 || math.IsNaN(v) || math.IsInf(v, 0):
		return result(v, x, y, z)
	case x.format.isWide():
		product := new(big.Float).SetPrec(2*workingBits).Mul(x.big(), y.big())
		return fromBig(x.format, sticky(working().Add(product, z.big())))
	}
	product := float64(a * b) // exact, so the sum's error can be recovered
	part := v - product
	return NewFloat(x.format, toOdd(v, (product-(v-part))+(c-part)))
}

// Sqrt returns the square root of x.
func (x Float) Sqrt() Float {
	v := math.Sqrt(x.standIn())
	if !x.format.isWide() || v != 1 {
		return result(v, x)
	}
	return fromBig(x.format, new(big.Float).SetPrec(2*workingBits).Sqrt(x.big()))
}

// Round returns x rounded to a whole number.
func (x Float) Round(mode Rounding) Float {
	if !x.format.isWide() || !x.IsFinite() {
		round := [...]func(float64) float64{math.RoundToEven, math.Floor, math.Ceil, math.Trunc, math.Round}[mode]
		return result(round(x.standIn()), x)
	}
	magnitude := x.Abs().big()
	if mode == NearestAway {
		magnitude = working().Add(magnitude, big.NewFloat(0.5))
	}
	whole, accuracy := magnitude.Int(nil)
	if mode == NearestEven {
		whole = nearestInt(magnitude)
	} else if accuracy != big.Exact && (mode == Upward && !x.IsNegative() || mode == Downward && x.IsNegative()) {
		whole.Add(whole, big.NewInt(1))
	}
	return fromBig(x.format, new(big.Float).SetInt(whole)).CopySign(x)
}

// Order is the outcome of comparing two floats. Each is one bit, so that a
// predicate is a set of them.
type Order uint8

// The outcomes of Cmp.
const (
	Equal Order = 1 << iota
	Greater
	Less
	Unordered
)

// Compare orders two float64s.
func Compare(x, y float64) Order {
	switch {
	case x < y:
		return Less
	case x > y:
		return Greater
	case x == y:
		return Equal
	}
	return Unordered
}

// Cmp compares x and y as numbers.
func (x Float) Cmp(y Float) Order {
	if !x.format.isWide() || x.IsNaN() || y.IsNaN() {
		return Compare(x.standIn(), y.standIn())
	}
	return Compare(float64(x.big().Cmp(y.big())), 0)
}

// Minimum returns the smaller of x and y, or a NaN if either is one. -0 is below +0.
func (x Float) Minimum(y Float) Float { return x.pick(y, Less) }

// Maximum returns the larger of x and y, or a NaN if either is one. +0 is above -0.
func (x Float) Maximum(y Float) Float { return x.pick(y, Greater) }

// MinNum is Minimum that ignores a single NaN.
func (x Float) MinNum(y Float) Float { return x.orElse(y).Minimum(y.orElse(x)) }

// MaxNum is Maximum that ignores a single NaN.
func (x Float) MaxNum(y Float) Float { return x.orElse(y).Maximum(y.orElse(x)) }

func (x Float) orElse(y Float) Float {
	if x.IsNaN() {
		return y
	}
	return x
}

func (x Float) pick(y Float, wanted Order) Float {
	switch order := x.Cmp(y); {
	case order == Unordered:
		return result(math.NaN(), x, y)
	case order == wanted, order == Equal && x.IsNegative() == (wanted == Less):
		return x
	}
	return y
}
