// Package affine owns affine expressions, maps and integer sets. All are
// immutable, and are compared with Equal.
package affine

// Kind is the operator at the root of an expression.
type Kind uint8

// The kinds of expression. The binary ones come first.
const (
	KindAdd Kind = iota
	KindMul
	KindMod
	KindFloorDiv
	KindCeilDiv
	KindConst
	KindDim
	KindSymbol
)

// Expr is a tree over constants, dimensions and symbols. Build one with Add,
// Mul and the like, which simplify as MLIR does.
type Expr struct {
	Kind     Kind
	Value    int64 // a constant, or the position of a dimension or symbol
	LHS, RHS *Expr

	hasDim bool
}

// Dim returns the dimension at a position.
func Dim(i int) *Expr { return &Expr{Kind: KindDim, Value: int64(i), hasDim: true} }

// Symbol returns the symbol at a position.
func Symbol(i int) *Expr { return &Expr{Kind: KindSymbol, Value: int64(i)} }

// Const returns a constant.
func Const(n int64) *Expr { return &Expr{Kind: KindConst, Value: n} }

// Dims returns count dimensions, from position first on.
func Dims(first, count int) []*Expr { return series(Dim, first, count) }

// Symbols returns count symbols, from position first on.
func Symbols(first, count int) []*Expr { return series(Symbol, first, count) }

func series(leaf func(int) *Expr, first, count int) []*Expr {
	exprs := make([]*Expr, count)
	for i := range exprs {
		exprs[i] = leaf(first + i)
	}
	return exprs
}

// IsBinary reports whether e has two operands.
func (e *Expr) IsBinary() bool { return e.Kind < KindConst }

// IsConst reports whether e is the constant n.
func (e *Expr) IsConst(n int64) bool { return e.Kind == KindConst && e.Value == n }

// IsDim reports whether e is dimension i.
func (e *Expr) IsDim(i int) bool { return e.Kind == KindDim && e.Value == int64(i) }

// IsSymbolic reports whether e holds no dimension.
func (e *Expr) IsSymbolic() bool { return !e.hasDim }

// IsPure reports whether e multiplies and divides only by constants.
func (e *Expr) IsPure() bool {
	if !e.IsBinary() {
		return true
	}
	linear := e.Kind == KindAdd || e.RHS.Kind == KindConst || e.Kind == KindMul && e.LHS.Kind == KindConst
	return linear && e.LHS.IsPure() && e.RHS.IsPure()
}

// Equal reports whether two expressions are the same tree.
func (e *Expr) Equal(other *Expr) bool {
	return e == other || e.Kind == other.Kind && e.Value == other.Value &&
		(!e.IsBinary() || e.RHS.Equal(other.RHS) && e.LHS.Equal(other.LHS))
}

// Walk visits every node of e, operands first.
func (e *Expr) Walk(visit func(*Expr)) {
	if e.IsBinary() {
		e.LHS.Walk(visit)
		e.RHS.Walk(visit)
	}
	visit(e)
}

// UsesDim reports whether dimension i occurs in e.
func (e *Expr) UsesDim(i int) bool { return e.uses(KindDim, i) }

// UsesSymbol reports whether symbol i occurs in e.
func (e *Expr) UsesSymbol(i int) bool { return e.uses(KindSymbol, i) }

func (e *Expr) uses(kind Kind, i int) bool {
	if e.IsBinary() {
		return e.LHS.uses(kind, i) || e.RHS.uses(kind, i)
	}
	return e.Kind == kind && e.Value == int64(i)
}

// Replace substitutes dimensions and symbols by position. One with a nil or
// missing entry stays.
func (e *Expr) Replace(dims, symbols []*Expr) *Expr {
	var table []*Expr
	switch e.Kind {
	case KindConst:
	case KindDim:
		table = dims
	case KindSymbol:
		table = symbols
	default:
		if lhs, rhs := e.LHS.Replace(dims, symbols), e.RHS.Replace(dims, symbols); lhs != e.LHS || rhs != e.RHS {
			return Binary(e.Kind, lhs, rhs)
		}
	}
	if table != nil && e.Value < int64(len(table)) && table[e.Value] != nil {
		return table[e.Value]
	}
	return e
}

// Eval returns the value of e. Sums and products wrap. ok is false if e
// divides by zero, or takes a modulus below one.
func (e *Expr) Eval(dims, symbols []int64) (value int64, ok bool) {
	switch e.Kind {
	case KindConst:
		return e.Value, true
	case KindDim:
		return dims[e.Value], true
	case KindSymbol:
		return symbols[e.Value], true
	}
	lhs, lhsOK := e.LHS.Eval(dims, symbols)
	rhs, rhsOK := e.RHS.Eval(dims, symbols)
	value, ok = e.Kind.Apply(lhs, rhs)
	return value, ok && lhsOK && rhsOK
}

// Apply computes a binary kind on two numbers, by the rules of Eval.
func (k Kind) Apply(lhs, rhs int64) (value int64, ok bool) {
	switch {
	case k == KindAdd:
		return lhs + rhs, true
	case k == KindMul:
		return lhs * rhs, true
	case rhs == 0 || k == KindMod && rhs < 0:
		return 0, false
	}
	floor, rest := lhs/rhs, lhs%rhs
	if rest != 0 && rest < 0 != (rhs < 0) {
		floor, rest = floor-1, rest+rhs
	}
	switch {
	case k == KindMod:
		return rest, true
	case k == KindCeilDiv && rest != 0:
		return floor + 1, true
	}
	return floor, true
}

// KnownDivisor returns a number, as large as can be seen, that divides every
// value of e. It is 0 if e is always 0.
func (e *Expr) KnownDivisor() int64 {
	switch e.Kind {
	case KindConst:
		return max(e.Value, -e.Value)
	case KindMul:
		return e.LHS.KnownDivisor() * e.RHS.KnownDivisor()
	case KindAdd, KindMod:
		return GCD(e.LHS.KnownDivisor(), e.RHS.KnownDivisor())
	case KindFloorDiv, KindCeilDiv:
		if by := e.RHS.Value; e.RHS.Kind == KindConst && by != 0 {
			if divisor := e.LHS.KnownDivisor(); divisor%by == 0 {
				return max(divisor/by, -divisor/by)
			}
		}
	}
	return 1
}

// GCD returns the greatest common divisor of two numbers.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
