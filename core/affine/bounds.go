package affine

import (
	"math"
	"slices"
)

// The methods here take known: an expression for each variable that an answer
// may use, by the variable's number, and nil for the others.

// onto returns the projection of s onto the known variables and a new last one that equals x.
func (s *System) onto(x Row, known []*Expr) *System {
	c := s.Clone()
	c.Equal(c.Var(), x)
	c.project(func(v int) bool { return v < c.count && (v >= len(known) || known[v] == nil) }, false)
	if c.empty || c.lost {
		c.zero, c.positive = nil, nil
	}
	for _, r := range c.zero {
		c.addPositive(r)
		c.addPositive(Number(0).Minus(r))
	}
	return c
}

// Range returns numbers that x lies between, inclusive. They are the extremes
// of int64 where it finds no bound.
func (s *System) Range(x Row) (least, most int64) {
	least, most = math.MinInt64, math.MaxInt64
	for _, r := range s.onto(x, nil).positive {
		if r[len(r)-1] > 0 {
			least = -r[0]
		} else {
			most = r[0]
		}
	}
	return least, most
}

// bound returns what an inequality says that its last variable is at least, or at most.
func (r Row) bound(known []*Expr) *Expr {
	factor := r[len(r)-1]
	rest := r.Plus(unit(len(r)-1), -factor)
	if factor > 0 {
		rest = Number(factor - 1).Minus(rest)
	}
	return FloorDiv(rest.expr(known), Const(abs(factor)))
}

// Bounds returns inclusive bounds on x, without those that the others imply.
func (s *System) Bounds(x Row, known []*Expr) (lower, upper []*Expr) {
	c := s.onto(x, known)
	for i := 0; i < len(c.positive); i++ {
		r, rest := c.positive[i], c.Clone()
		if r.at(c.count) == 0 {
			continue
		}
		rest.zero, rest.positive = nil, slices.Delete(rest.positive, i, i+1)
		switch {
		case rest.Proves(Number(0), r):
			c, i = rest, i-1
		case r[c.count] > 0:
			lower = append(lower, r.bound(known))
		default:
			upper = append(upper, r.bound(known))
		}
	}
	return lower, upper
}

// Window returns the shortest run of a constant length that holds x, and where
// that starts. start is nil if there is none.
func (s *System) Window(x Row, known []*Expr) (start *Expr, length int64) {
	c := s.onto(x, known)
	for _, r := range c.zero {
		if factor := r.at(c.count); factor != 0 {
			return Number(0).Plus(r, -factor/abs(factor)).bound(known), 1
		}
	}
	lower, upper, _ := c.boundsOn(c.count)
	for _, high := range upper {
		for _, low := range lower {
			if gap, ok := low.Plus(high, 1).Constant(); ok && (start == nil || gap/low[c.count]+1 < length) {
				start, length = low.bound(known), gap/low[c.count]+1
			}
		}
	}
	return start, length
}

// Solve adds to known the quotients and the wanted variables that it determines.
func (s *System) Solve(known []*Expr, wanted ...Row) {
	for progress := true; progress; {
		progress = false
		for _, q := range s.quotients {
			if dividend := q.dividend.expr(known); dividend != nil && known[q.variable] == nil {
				known[q.variable] = FloorDiv(dividend, Const(q.divisor))
			}
		}
		for _, x := range wanted {
			if known[x.Variable()] != nil {
				continue
			}
			if start, length := s.Window(x, known); length == 1 {
				known[x.Variable()], progress = start, true
			}
		}
	}
}

// Simplify returns s with its constraints in linear form, the equations first, and
// without those that plainly say nothing. An empty set becomes 1 == 0.
func (s *Set) Simplify() *Set {
	var system System
	inputs, zero := make([]Row, s.Dims+s.Symbols), Number(0)
	for i := range inputs {
		inputs[i] = system.Var()
	}
	rows := make([]Row, len(s.Constraints))
	for i, e := range s.Constraints {
		rows[i] = system.Flatten(e, inputs[:s.Dims], inputs[s.Dims:])
	}
	definitions := system.positive
	system.positive = nil
	for i, r := range rows {
		if s.IsEq[i] {
			system.Equal(r, zero)
		} else {
			system.AtMost(zero, r)
		}
	}
	for _, r := range definitions {
		system.addPositive(r)
	}
	simple := &Set{Dims: s.Dims, Symbols: s.Symbols}
	add := func(e *Expr, isEq bool) {
		simple.Constraints, simple.IsEq = append(simple.Constraints, e), append(simple.IsEq, isEq)
	}
	switch {
	case system.IsEmpty():
		add(Const(1), true)
	case system.lost || system.unknowns != nil:
		return s
	case len(system.zero)+len(system.positive) == 0:
		add(Const(0), true)
	default:
		known := slices.Concat([]*Expr{nil}, Dims(0, s.Dims), Symbols(0, s.Symbols), make([]*Expr, len(system.quotients)))
		system.Solve(known)
		for i, r := range slices.Concat(system.zero, system.positive) {
			add(r.expr(known), i < len(system.zero))
		}
	}
	return simple
}
