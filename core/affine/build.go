package affine

import "mlirplay/core/num"

// The rules here are the ones that MLIR applies whenever it makes an
// expression. They decide how a map prints, so they must do no more than that.

func node(kind Kind, lhs, rhs *Expr) *Expr {
	return &Expr{Kind: kind, LHS: lhs, RHS: rhs, hasDim: lhs.hasDim || rhs.hasDim}
}

// commutativeNode puts two dimensions, or two symbols, in order of position.
func commutativeNode(kind Kind, lhs, rhs *Expr) *Expr {
	if lhs.Kind == rhs.Kind && lhs.Kind > KindConst && lhs.Value > rhs.Value {
		lhs, rhs = rhs, lhs
	}
	return node(kind, lhs, rhs)
}

// byConst reports whether e is of the given kind with a constant on the right.
func (e *Expr) byConst(kind Kind) bool { return e.Kind == kind && e.RHS.Kind == KindConst }

// term splits e into a constant factor and the rest.
func (e *Expr) term() (rest *Expr, factor int64) {
	if e.byConst(KindMul) {
		return e.LHS, e.RHS.Value
	}
	return e, 1
}

// Binary returns the expression of a binary kind.
func Binary(kind Kind, lhs, rhs *Expr) *Expr {
	switch kind {
	case KindAdd:
		return Add(lhs, rhs)
	case KindMul:
		return Mul(lhs, rhs)
	case KindMod:
		return Mod(lhs, rhs)
	}
	return divide(kind, lhs, rhs)
}

// fold computes an operation on two constants, unless it overflows or is undefined.
func fold(kind Kind, lhs, rhs *Expr) *Expr {
	x, y := num.NewInt(64, lhs.Value), num.NewInt(64, rhs.Value)
	var overflows bool
	switch kind {
	case KindAdd:
		_, overflows = x.AddOverflow(y, true)
	case KindMul:
		_, overflows = x.MulOverflow(y, true)
	default:
		overflows = x.DivOverflows(y)
	}
	if value, ok := kind.Apply(lhs.Value, rhs.Value); ok && !overflows {
		return Const(value)
	}
	return node(kind, lhs, rhs)
}

// Add returns lhs + rhs.
func Add(lhs, rhs *Expr) *Expr {
	if sum := simplerSum(lhs, rhs); sum != nil {
		return sum
	}
	return commutativeNode(KindAdd, lhs, rhs)
}

// simplerSum returns nil if no rule applies.
func simplerSum(lhs, rhs *Expr) *Expr {
	switch {
	case lhs.Kind == KindConst && rhs.Kind == KindConst:
		return fold(KindAdd, lhs, rhs)
	case lhs.Kind == KindConst || lhs.IsSymbolic() && !rhs.IsSymbolic():
		return Add(rhs, lhs)
	case rhs.IsConst(0):
		return lhs
	case lhs.byConst(KindAdd) && rhs.Kind == KindConst:
		return Add(lhs.LHS, Const(lhs.RHS.Value+rhs.Value))
	}
	first, firstFactor := lhs.term()
	if second, secondFactor := rhs.term(); first.Equal(second) {
		return Mul(first, Const(firstFactor+secondFactor))
	}
	if lhs.byConst(KindAdd) {
		return Add(Add(lhs.LHS, rhs), lhs.RHS)
	}
	if quotient := subtractedQuotient(rhs); quotient != nil && quotient.LHS.Equal(lhs) {
		return Mod(lhs, quotient.RHS)
	}
	if lhs.Kind == KindAdd && rhs.Kind == KindMul && rhs.LHS.Kind == KindFloorDiv {
		if tail := simplerSum(lhs.RHS, rhs); tail != nil {
			return Add(lhs.LHS, tail)
		}
	}
	return nil
}

// subtractedQuotient returns `x floordiv y` if e is -(x floordiv y) * y.
func subtractedQuotient(e *Expr) *Expr {
	rest, factor := e.term()
	switch {
	case factor == -1 && rest.Kind == KindMul && rest.LHS.Kind == KindFloorDiv && rest.LHS.RHS.Equal(rest.RHS):
		return rest.LHS
	case factor < 0 && rest.Kind == KindFloorDiv && rest.RHS.IsConst(-factor):
		return rest
	}
	return nil
}

// Neg returns -e.
func Neg(e *Expr) *Expr { return Mul(e, Const(-1)) }

// Sub returns lhs - rhs.
func Sub(lhs, rhs *Expr) *Expr { return Add(lhs, Neg(rhs)) }

// Mul returns lhs * rhs.
func Mul(lhs, rhs *Expr) *Expr {
	switch {
	case lhs.Kind == KindConst && rhs.Kind == KindConst:
		return fold(KindMul, lhs, rhs)
	case !lhs.IsSymbolic() && !rhs.IsSymbolic():
	case lhs.Kind == KindConst || !rhs.IsSymbolic():
		return Mul(rhs, lhs)
	case rhs.IsConst(1):
		return lhs
	case rhs.IsConst(0):
		return rhs
	case lhs.byConst(KindMul) && rhs.Kind == KindConst:
		return Mul(lhs.LHS, Const(lhs.RHS.Value*rhs.Value))
	case lhs.byConst(KindMul):
		return Mul(Mul(lhs.LHS, rhs), lhs.RHS)
	}
	return commutativeNode(KindMul, lhs, rhs)
}

// FloorDiv returns lhs / rhs, rounded down.
func FloorDiv(lhs, rhs *Expr) *Expr { return divide(KindFloorDiv, lhs, rhs) }

// CeilDiv returns lhs / rhs, rounded up.
func CeilDiv(lhs, rhs *Expr) *Expr { return divide(KindCeilDiv, lhs, rhs) }

func divide(kind Kind, lhs, rhs *Expr) *Expr {
	switch by := rhs.Value; {
	case rhs.Kind != KindConst || by == 0:
	case lhs.Kind == KindConst:
		return fold(kind, lhs, rhs)
	case by == 1:
		return lhs
	case lhs.byConst(KindMul) && lhs.RHS.Value%by == 0:
		return Mul(lhs.LHS, Const(lhs.RHS.Value/by))
	case kind == KindFloorDiv && lhs.Kind == KindAdd && (lhs.LHS.KnownDivisor()%by == 0 || lhs.RHS.KnownDivisor()%by == 0):
		return Add(FloorDiv(lhs.LHS, rhs), FloorDiv(lhs.RHS, rhs))
	}
	return node(kind, lhs, rhs)
}

// Mod returns lhs modulo rhs, which is never negative.
func Mod(lhs, rhs *Expr) *Expr {
	switch by := rhs.Value; {
	case rhs.Kind != KindConst || by < 1:
	case lhs.Kind == KindConst:
		return fold(KindMod, lhs, rhs)
	case lhs.KnownDivisor()%by == 0:
		return Const(0)
	case lhs.Kind == KindAdd && lhs.LHS.KnownDivisor()%by == 0:
		return Mod(lhs.RHS, rhs)
	case lhs.Kind == KindAdd && lhs.RHS.KnownDivisor()%by == 0,
		lhs.byConst(KindMod) && lhs.RHS.Value >= 1 && lhs.RHS.Value%by == 0:
		return Mod(lhs.LHS, rhs)
	}
	return node(KindMod, lhs, rhs)
}
