package affine

import (
	"cmp"
	"math"
	"slices"
)

// Simplify gathers like terms, as MLIR's simplifyAffineExpr does. The counts
// are those of the map around e: they decide the order of semi-affine terms.
func (e *Expr) Simplify(dims, symbols int) *Expr {
	if !e.IsBinary() {
		return e
	}
	if !e.IsPure() {
		e = cancelSymbols(e)
	}
	f := flattener{dims: dims, symbols: symbols}
	flat, ok := f.flatten(e)
	if !ok {
		return e
	}
	if sum := f.sum(flat); e.IsPure() || sum.Equal(e) {
		return sum
	}
	return f.sortedSum(flat)
}

// Simplify simplifies each result.
func (m *Map) Simplify() *Map {
	results := make([]*Expr, len(m.Results))
	for i, e := range m.Results {
		results[i] = e.Simplify(m.Dims, m.Symbols)
	}
	return &Map{m.Dims, m.Symbols, results}
}

// flattener writes expressions as sums of variables: the dimensions, the
// symbols, and then a local for each part that is not linear.
type flattener struct {
	dims, symbols int
	locals        []*Expr
}

// linear is a constant and a factor for each variable. Missing factors are 0.
type linear struct {
	constant int64
	factors  []int64
}

func variable(i int) linear {
	factors := make([]int64, i+1)
	factors[i] = 1
	return linear{factors: factors}
}

// plus returns l + times * other.
func (l linear) plus(other linear, times int64) linear {
	factors := make([]int64, max(len(l.factors), len(other.factors)))
	copy(factors, l.factors)
	for i, factor := range other.factors {
		factors[i] += times * factor
	}
	return linear{l.constant + times*other.constant, factors}
}

// reduced divides l and a divisor by all that they have in common.
func (l linear) reduced(divisor int64) (linear, int64) {
	common := GCD(divisor, l.constant)
	for _, factor := range l.factors {
		common = GCD(common, factor)
	}
	factors := make([]int64, len(l.factors))
	for i, factor := range l.factors {
		factors[i] = factor / common
	}
	return linear{l.constant / common, factors}, divisor / common
}

func (f *flattener) local(e *Expr) linear {
	i := slices.IndexFunc(f.locals, e.Equal)
	if i < 0 {
		i, f.locals = len(f.locals), append(f.locals, e)
	}
	return variable(f.dims + f.symbols + i)
}

// flatten fails if e divides by a constant that is not positive.
func (f *flattener) flatten(e *Expr) (flat linear, ok bool) {
	switch e.Kind {
	case KindConst:
		return linear{constant: e.Value}, true
	case KindDim:
		return variable(int(e.Value)), true
	case KindSymbol:
		return variable(f.dims + int(e.Value)), true
	}
	lhs, lhsOK := f.flatten(e.LHS)
	rhs, rhsOK := f.flatten(e.RHS)
	switch {
	case !lhsOK || !rhsOK:
		return flat, false
	case e.Kind == KindAdd:
		return lhs.plus(rhs, 1), true
	case e.RHS.Kind != KindConst:
		return f.local(Binary(e.Kind, f.sum(lhs), f.sum(rhs))), true
	case e.Kind == KindMul:
		return flat.plus(lhs, rhs.constant), true
	case rhs.constant <= 0:
		return flat, false
	}
	quotient, divisor := lhs.reduced(rhs.constant)
	if divisor > 1 {
		quotient = f.local(divide(max(e.Kind, KindFloorDiv), f.sum(quotient), Const(divisor)))
	}
	if e.Kind == KindMod {
		return lhs.plus(quotient, -rhs.constant), true
	}
	return quotient, true
}

func (f *flattener) variable(i int) *Expr {
	switch {
	case i < f.dims:
		return Dim(i)
	case i < f.dims+f.symbols:
		return Symbol(i - f.dims)
	}
	return f.locals[i-f.dims-f.symbols]
}

func (f *flattener) sum(l linear) *Expr {
	total := Const(0)
	for i, factor := range l.factors {
		if factor != 0 {
			total = Add(total, Mul(f.variable(i), Const(factor)))
		}
	}
	return Add(total, Const(l.constant))
}

// sortedSum is sum with the terms in order of the dimension or symbol that they begin with.
func (f *flattener) sortedSum(l linear) *Expr {
	type term struct {
		major, minor int64
		expr         *Expr
	}
	var terms []term
	early, late := int64(0), int64(max(f.dims, f.symbols))-1
	for i, factor := range l.factors {
		if factor == 0 {
			continue
		}
		v := f.variable(i)
		lead := cmp.Or(v.LHS, v)
		next := term{major: lead.Value, expr: Mul(v, Const(factor))}
		switch {
		case lead.Kind < KindDim || v.IsBinary() && v.RHS.IsBinary():
			next.major = int64(len(l.factors) + f.dims + f.symbols)
		case lead.Kind == KindSymbol:
			late++
			next.minor = late
		case v.IsBinary() && v.RHS.Kind != KindConst:
			next.minor = v.RHS.Value
		case !v.IsBinary():
			next.minor = math.MinInt64
		default:
			early--
			next.minor = early
		}
		terms = append(terms, next)
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Or(cmp.Compare(a.major, b.major), cmp.Compare(a.minor, b.minor)) })
	total := Const(0)
	for _, t := range terms {
		total = Add(total, t.expr)
	}
	return Add(total, Const(l.constant))
}

// cancelSymbols carries out divisions by a symbol that is a factor of the dividend.
func cancelSymbols(e *Expr) *Expr {
	if !e.IsBinary() {
		return e
	}
	lhs, rhs := cancelSymbols(e.LHS), cancelSymbols(e.RHS)
	if e.Kind >= KindMod && e.RHS.Kind == KindSymbol && withoutFactor(e.LHS, rhs, e.Kind) != nil {
		if e.Kind == KindMod {
			return Const(0)
		}
		if quotient := withoutFactor(lhs, rhs, e.Kind); quotient != nil {
			return quotient
		}
	}
	return Binary(e.Kind, lhs, rhs)
}

// withoutFactor returns e / symbol if that can be read off, and otherwise nil.
// A division of the given kind commutes with the one by the symbol; KindAdd allows none.
func withoutFactor(e, symbol *Expr, division Kind) *Expr {
	switch e.Kind {
	case KindAdd, KindMod:
		lhs, rhs := withoutFactor(e.LHS, symbol, KindAdd), withoutFactor(e.RHS, symbol, KindAdd)
		// One term of a sum may round, if the other does not.
		if e.Kind == KindAdd && division > KindMod && lhs != nil {
			rhs = withoutFactor(e.RHS, symbol, division)
		} else if e.Kind == KindAdd && division > KindMod && rhs != nil {
			lhs = withoutFactor(e.LHS, symbol, division)
		}
		if lhs != nil && rhs != nil {
			return Binary(e.Kind, lhs, rhs)
		}
	case KindMul:
		if lhs := withoutFactor(e.LHS, symbol, KindAdd); lhs != nil {
			return Mul(lhs, e.RHS)
		}
		if rhs := withoutFactor(e.RHS, symbol, KindAdd); rhs != nil {
			return Mul(e.LHS, rhs)
		}
	case division:
		if lhs := withoutFactor(e.LHS, symbol, division); lhs != nil {
			return Binary(e.Kind, lhs, e.RHS)
		}
	case KindConst, KindSymbol:
		if e.IsConst(0) {
			return e
		} else if e.Equal(symbol) {
			return Const(1)
		}
	}
	return nil
}
