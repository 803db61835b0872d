package scalar

import (
	"cmp"

	"mlirplay/core/num"
	"mlirplay/interp"
)

// The faults of integer operations.
var (
	divisionByZero   = &interp.Fault{Rule: "division by zero", Undefined: true}
	divisionOverflow = &interp.Fault{Rule: "signed division overflow", Undefined: true}
	signedOverflow   = &interp.Fault{Rule: "signed overflow", Undefined: true}

	brokenNSW     = &interp.Fault{Rule: "it is marked nsw, but the signed result does not fit"}
	brokenNUW     = &interp.Fault{Rule: "it is marked nuw, but the unsigned result does not fit"}
	inexact       = &interp.Fault{Rule: "it is marked exact, but drops bits that are set"}
	notDisjoint   = &interp.Fault{Rule: "it is marked disjoint, but a bit is set in both operands"}
	negativeInput = &interp.Fault{Rule: "it is marked nneg, but the operand is negative"}
	shiftTooFar   = &interp.Fault{Rule: "the shift amount is the width or more"}
)

// Overflowing computes a wrapped result, and whether it wrapped.
type Overflowing func(x, y num.Int, signed bool) (num.Int, bool)

// wrapping returns a formula that gives poison if it breaks nsw or nuw.
func (s Spec) wrapping(compute Overflowing, fast func(x, y uint64) (uint64, bool)) interp.Formula {
	return s.withFast(interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
		result, wrapped := compute(x, y, s.NSW)
		if s.NSW && wrapped {
			return result, brokenNSW
		}
		if s.NSW && s.NUW {
			_, wrapped = compute(x, y, false)
		}
		return result, When(s.NUW && wrapped, brokenNUW)
	}}, fast)
}

// risky returns the bits that an operand must lack to be safe from nsw and nuw,
// if safeWidth bits are. Without those flags every operand is safe.
func (s Spec) risky(safeWidth int) uint64 {
	if s.NSW || s.NUW {
		return ^num.Mask(max(safeWidth, 0))
	}
	return 0
}

// Checked returns the operation for which signed overflow is undefined.
func Checked(compute Overflowing) Op {
	return func(Spec) interp.Formula {
		return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			result, wrapped := compute(x, y, true)
			return result, When(wrapped, signedOverflow)
		}}
	}
}

// Wraps returns the operation that tells whether compute wraps.
func Wraps(compute Overflowing, signed bool) Op {
	return func(Spec) interp.Formula {
		return Binary(func(x, y num.Int) num.Int {
			_, wrapped := compute(x, y, signed)
			return num.Bool(wrapped)
		})
	}
}

// Add adds integers.
func Add(s Spec) interp.Formula {
	mask, risky := num.Mask(s.In.Width()), s.risky(s.In.Width()-2)
	return s.wrapping(num.Int.AddOverflow, func(x, y uint64) (uint64, bool) { return (x + y) & mask, (x|y)&risky == 0 })
}

// Sub subtracts integers.
func Sub(s Spec) interp.Formula {
	mask, risky := num.Mask(s.In.Width()), s.risky(s.In.Width()-1)
	return s.wrapping(num.Int.SubOverflow, func(x, y uint64) (uint64, bool) { return (x - y) & mask, (x|y|(x-y))&risky == 0 })
}

// Mul multiplies integers.
func Mul(s Spec) interp.Formula {
	mask, risky := num.Mask(s.In.Width()), s.risky((s.In.Width()-1)/2)
	return s.wrapping(num.Int.MulOverflow, func(x, y uint64) (uint64, bool) { return x * y & mask, (x|y)&risky == 0 })
}

// MulHigh gives the upper half of a product.
func MulHigh(signed bool) Op {
	return func(Spec) interp.Formula { return Binary(func(x, y num.Int) num.Int { return x.MulHigh(y, signed) }) }
}

// And is bitwise and.
func And(s Spec) interp.Formula {
	return s.withFast(Binary(num.Int.And), func(x, y uint64) (uint64, bool) { return x & y, true })
}

// Or is bitwise or.
func Or(s Spec) interp.Formula {
	if s.Exact {
		return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			return x.Or(y), When(!x.And(y).IsZero(), notDisjoint)
		}}
	}
	return s.withFast(Binary(num.Int.Or), func(x, y uint64) (uint64, bool) { return x | y, true })
}

// Xor is bitwise exclusive or.
func Xor(s Spec) interp.Formula {
	return s.withFast(Binary(num.Int.Xor), func(x, y uint64) (uint64, bool) { return x ^ y, true })
}

// Not flips every bit.
func Not(Spec) interp.Formula { return Unary(num.Int.Not) }

func division(signed bool, divide func(x, y num.Int, signed bool) num.Int) Op {
	return func(s Spec) interp.Formula {
		return interp.Formula{Divides: true, Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			switch {
			case y.IsZero():
				return x, divisionByZero
			case signed && x.DivOverflows(y):
				return x, divisionOverflow
			}
			return divide(x, y, signed), When(s.Exact && !x.Rem(y, signed).IsZero(), inexact)
		}}
	}
}

// Div divides, rounding toward zero.
func Div(signed bool) Op {
	return func(s Spec) interp.Formula {
		sign := s.signBit(signed)
		return s.withFast(division(signed, num.Int.Div)(s), func(x, y uint64) (uint64, bool) {
			return x / max(y, 1), y != 0 && (x|y)&sign == 0 && !s.Exact
		})
	}
}

// Rem gives the remainder of Div.
func Rem(signed bool) Op {
	return func(s Spec) interp.Formula {
		sign := s.signBit(signed)
		return s.withFast(division(signed, num.Int.Rem)(On(s.In)), func(x, y uint64) (uint64, bool) { return x % max(y, 1), y != 0 && (x|y)&sign == 0 })
	}
}

// CeilDiv divides, rounding up.
func CeilDiv(signed bool) Op { return division(signed, num.Int.CeilDiv) }

// FloorDiv divides signed integers, rounding down.
func FloorDiv(s Spec) interp.Formula {
	return division(true, func(x, y num.Int, _ bool) num.Int { return x.FloorDiv(y) })(s)
}

// shifting adds the check of the amount to the formula of a shift.
func shifting(formula interp.Formula) interp.Formula {
	return interp.Formula{Exact: func(x, y, z num.Int) (num.Int, *interp.Fault) {
		if y.Clamped(x.Width()) == x.Width() {
			return x, shiftTooFar
		}
		return formula.Exact(x, y, z)
	}}
}

// ShlOverflow is the Overflowing of a left shift.
func ShlOverflow(x, y num.Int, signed bool) (num.Int, bool) {
	return x.ShlOverflow(y.Clamped(x.Width()), signed)
}

// Shl shifts left.
func Shl(s Spec) interp.Formula {
	mask, below := num.Mask(s.In.Width()), s.fastShifts()
	return s.withFast(shifting(s.wrapping(ShlOverflow, nil)), func(x, y uint64) (uint64, bool) { return x << y & mask, y < below })
}

// fastShifts returns the amount below which a shift cannot fault.
func (s Spec) fastShifts() uint64 {
	if s.NSW || s.NUW || s.Exact {
		return 0
	}
	return uint64(s.In.Width())
}

// Shr shifts right, filling with the sign or with zeros.
func Shr(signed bool) Op {
	return func(s Spec) interp.Formula {
		mask, flip, below := num.Mask(s.In.Width()), s.signBit(signed), s.fastShifts()
		return s.withFast(shifting(interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			amount := int(y.Uint64())
			fault := When(s.Exact && x.TrailingZeros() < amount, inexact)
			if signed {
				return x.AShr(amount), fault
			}
			return x.LShr(amount), fault
		}}), func(x, y uint64) (uint64, bool) { return ((x^flip)>>y - flip>>y) & mask, y < below })
	}
}

// signBit returns the bit whose flipping turns signed order into unsigned.
func (s Spec) signBit(signed bool) uint64 {
	if signed {
		return num.MinSigned(s.In.Width()).Uint64()
	}
	return 0
}

func (s Spec) minimum(signed bool) interp.Formula {
	flip := s.signBit(signed)
	return s.withFast(Binary(func(x, y num.Int) num.Int { return x.Min(y, signed) }),
		func(x, y uint64) (uint64, bool) { return min(x^flip, y^flip) ^ flip, true })
}

func (s Spec) maximum(signed bool) interp.Formula {
	flip := s.signBit(signed)
	return s.withFast(Binary(func(x, y num.Int) num.Int { return x.Max(y, signed) }),
		func(x, y uint64) (uint64, bool) { return max(x^flip, y^flip) ^ flip, true })
}

// MinS gives the smaller signed integer.
func MinS(s Spec) interp.Formula { return s.minimum(true) }

// MinU gives the smaller unsigned integer.
func MinU(s Spec) interp.Formula { return s.minimum(false) }

// MaxS gives the larger signed integer.
func MaxS(s Spec) interp.Formula { return s.maximum(true) }

// MaxU gives the larger unsigned integer.
func MaxU(s Spec) interp.Formula { return s.maximum(false) }

// orderOf turns the result of a three-way comparison into an Order.
func orderOf(comparison int) num.Order {
	return [...]num.Order{num.Less, num.Equal, num.Greater}[comparison+1]
}

// holds returns 1 if order is among the accepted ones.
func holds(order, accepted num.Order) uint64 { return min(uint64(order&accepted), 1) }

// accepted returns the orders for which a relation such as "le" holds.
func accepted(relation string) num.Order {
	switch relation {
	case "eq":
		return num.Equal
	case "ne":
		return num.Less | num.Greater
	case "lt":
		return num.Less
	case "le":
		return num.Less | num.Equal
	case "gt":
		return num.Greater
	}
	return num.Greater | num.Equal
}

// Compare compares integers or pointers by a predicate such as "eq" or "ult".
func Compare(predicate string) Op {
	signed, wanted := predicate[0] == 's', accepted(predicate[len(predicate)-2:])
	return func(s Spec) interp.Formula {
		formula := Binary(func(x, y num.Int) num.Int { return num.NewUint(1, holds(orderOf(x.Cmp(y, signed)), wanted)) })
		flip := s.signBit(signed)
		return s.withFast(formula, func(x, y uint64) (uint64, bool) { return holds(orderOf(cmp.Compare(x^flip, y^flip)), wanted), true })
	}
}

// Abs gives the magnitude of a signed integer. The smallest is its own.
func Abs(Spec) interp.Formula { return Unary(num.Int.Abs) }

// Count returns the operation that counts bits, such as num.Int.LeadingZeros.
func Count(count func(num.Int) int) Op {
	return func(Spec) interp.Formula {
		return Unary(func(x num.Int) num.Int { return num.NewUint(x.Width(), uint64(count(x))) })
	}
}

// PowI raises an integer to a signed power. A negative one divides 1 by the result.
func PowI(Spec) interp.Formula {
	return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
		result := num.NewUint(x.Width(), 1)
		if y.IsNegative() && !x.Abs().IsOne() {
			return result.Sub(result), When(x.IsZero(), divisionByZero)
		}
		for bit := y.ActiveBits() - 1; bit >= 0; bit-- {
			if result = result.Mul(result); y.Bit(bit) {
				result = result.Mul(x)
			}
		}
		return result, nil
	}}
}
