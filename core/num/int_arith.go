package num

import (
	"cmp"
	"math/big"
)

// viaBig computes an operation on operands wider than a word.
func viaBig(op func(z, x, y *big.Int) *big.Int, x, y Int, signed bool) Int {
	return IntFromBig(x.width, op(new(big.Int), x.Big(signed), y.Big(signed)))
}

// Not flips every bit.
func (x Int) Not() Int {
	if x.width <= 64 {
		return NewUint(x.width, ^x.low)
	}
	data := x.AppendBytes(nil)
	for i := range data {
		data[i] = ^data[i]
	}
	return IntFromBytes(x.width, string(data))
}

// And returns x & y.
func (x Int) And(y Int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low&y.low)
	}
	return viaBig((*big.Int).And, x, y, false)
}

// Or returns x | y.
func (x Int) Or(y Int) Int { return x.Xor(y).Xor(x.And(y)) }

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low^y.low)
	}
	return viaBig((*big.Int).Xor, x, y, false)
}

// Add returns x + y, wrapped.
func (x Int) Add(y Int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low+y.low)
	}
	return viaBig((*big.Int).Add, x, y, false)
}

// Sub returns x - y, wrapped.
func (x Int) Sub(y Int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low-y.low)
	}
	return viaBig((*big.Int).Sub, x, y, false)
}

// Mul returns x * y, wrapped.
func (x Int) Mul(y Int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low*y.low)
	}
	return viaBig((*big.Int).Mul, x, y, false)
}

// MulHigh returns the upper half of the full product.
func (x Int) MulHigh(y Int, signed bool) Int {
	double := 2 * x.width
	return x.Resize(double, signed).Mul(y.Resize(double, signed)).LShr(x.width).Trunc(x.width)
}

// Neg returns -x, wrapped.
func (x Int) Neg() Int { return NewUint(x.width, 0).Sub(x) }

// Abs returns the magnitude of signed x. The smallest number is its own.
func (x Int) Abs() Int {
	if x.IsNegative() {
		return x.Neg()
	}
	return x
}

// Div divides, rounding toward zero. As in all divisions, y must not be zero,
// and the smallest signed number divided by -1 wraps.
func (x Int) Div(y Int, signed bool) Int {
	switch {
	case x.width > 64:
		return viaBig((*big.Int).Quo, x, y, signed)
	case signed:
		return NewInt(x.width, x.Int64()/y.Int64())
	}
	return NewUint(x.width, x.low/y.low)
}

// Rem returns the remainder that Div leaves.
func (x Int) Rem(y Int, signed bool) Int { return x.Sub(x.Div(y, signed).Mul(y)) }

// FloorDiv divides signed numbers, rounding down.
func (x Int) FloorDiv(y Int) Int {
	quotient := x.Div(y, true)
	if quotient.Mul(y) != x && x.IsNegative() != y.IsNegative() {
		return quotient.Sub(NewUint(x.width, 1))
	}
	return quotient
}

// CeilDiv divides, rounding up.
func (x Int) CeilDiv(y Int, signed bool) Int {
	quotient := x.Div(y, signed)
	if quotient.Mul(y) != x && (!signed || x.IsNegative() == y.IsNegative()) {
		return quotient.Add(NewUint(x.width, 1))
	}
	return quotient
}

// Shl shifts left. As in all shifts, n may be the width or more.
func (x Int) Shl(n int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low<<uint(n))
	}
	return IntFromBig(x.width, new(big.Int).Lsh(x.Big(false), uint(min(n, x.width))))
}

// LShr shifts right, filling with zeros.
func (x Int) LShr(n int) Int {
	if x.width <= 64 {
		return NewUint(x.width, x.low>>uint(n))
	}
	return IntFromBig(x.width, new(big.Int).Rsh(x.Big(false), uint(n)))
}

// AShr shifts right, filling with the sign.
func (x Int) AShr(n int) Int {
	if x.IsNegative() {
		return x.Not().LShr(n).Not()
	}
	return x.LShr(n)
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int, signed bool) int {
	switch {
	case x.width > 64:
		return x.Big(signed).Cmp(y.Big(signed))
	case signed:
		return cmp.Compare(x.Int64(), y.Int64())
	}
	return cmp.Compare(x.low, y.low)
}

// Min returns the smaller of x and y.
func (x Int) Min(y Int, signed bool) Int {
	if x.Cmp(y, signed) <= 0 {
		return x
	}
	return y
}

// Max returns the larger of x and y.
func (x Int) Max(y Int, signed bool) Int {
	if x.Cmp(y, signed) >= 0 {
		return x
	}
	return y
}

// AddOverflow returns the wrapped sum, and whether it wrapped.
func (x Int) AddOverflow(y Int, signed bool) (Int, bool) {
	sum := x.Add(y)
	return sum, sum.Cmp(x, signed) < 0 != (signed && y.IsNegative())
}

// SubOverflow returns the wrapped difference, and whether it wrapped.
func (x Int) SubOverflow(y Int, signed bool) (Int, bool) {
	difference := x.Sub(y)
	return difference, difference.Cmp(x, signed) > 0 != (signed && y.IsNegative())
}

// MulOverflow returns the wrapped product, and whether it wrapped.
func (x Int) MulOverflow(y Int, signed bool) (Int, bool) {
	product := x.Mul(y)
	return product, !y.IsZero() && (product.Div(y, signed) != x || signed && x.DivOverflows(y))
}

// ShlOverflow returns x shifted left, and whether that lost any of its value.
func (x Int) ShlOverflow(n int, signed bool) (Int, bool) {
	shifted := x.Shl(n)
	if signed {
		return shifted, shifted.AShr(n) != x
	}
	return shifted, shifted.LShr(n) != x
}

// DivOverflows reports whether the signed quotient of x and y does not fit.
func (x Int) DivOverflows(y Int) bool { return y.IsAllOnes() && x.IsMinSigned() }
