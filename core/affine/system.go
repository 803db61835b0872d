package affine

import "slices"

// System is a set of integer points, given by linear constraints on variables
// that are numbered from 1. The zero value has no variables.
//
// Its answers err on one side only: a set that it calls empty is empty, and a
// bound that it gives holds. Once numbers overflow or constraints multiply
// beyond a limit, it proves nothing.
type System struct {
	zero, positive []Row // each is 0, and each is at least 0
	count          int
	unknowns       []int
	quotients      []quotient
	empty, lost    bool
}

// quotient is a variable that equals dividend floordiv divisor.
type quotient struct {
	variable int
	dividend Row
	divisor  int64
}

// Clone returns a copy that can change on its own.
func (s *System) Clone() *System {
	c := *s
	c.zero, c.positive = slices.Clone(s.zero), slices.Clone(s.positive)
	c.unknowns, c.quotients = slices.Clip(s.unknowns), slices.Clip(s.quotients)
	return &c
}

// Variables returns how many variables there are.
func (s *System) Variables() int { return s.count }

// Var adds a variable.
func (s *System) Var() Row {
	s.count++
	return unit(s.count)
}

// Unknown adds a variable that stands for a given value, which Always is not free to choose.
func (s *System) Unknown() Row {
	s.unknowns = append(s.unknowns, s.count+1)
	return s.Var()
}

// Equal requires x == y.
func (s *System) Equal(x, y Row) { s.addZero(x.Minus(y)) }

// AtMost requires x <= y.
func (s *System) AtMost(x, y Row) { s.addPositive(y.Minus(x)) }

// Less requires x < y.
func (s *System) Less(x, y Row) { s.AtMost(x.Shifted(1), y) }

func (s *System) addZero(r Row) {
	if r == nil {
		s.lost = true
	} else if r, exact := r.tightened(); len(r) > 1 && exact {
		s.zero = append(s.zero, r)
	} else if !exact || r[0] != 0 {
		s.empty = true
	}
}

func (s *System) addPositive(r Row) {
	if r == nil {
		s.lost = true
		return
	}
	r, _ = r.tightened()
	if len(r) == 1 {
		s.empty = s.empty || r[0] < 0
	} else if i := slices.IndexFunc(s.positive, func(old Row) bool { return slices.Equal(old[1:], r[1:]) }); i < 0 {
		s.positive = append(s.positive, r)
	} else if r[0] < s.positive[i][0] {
		s.positive[i] = r
	}
}

// Flatten returns the row for e, given those of its dimensions and symbols. A
// product of variables, or a division by one, becomes an Unknown.
func (s *System) Flatten(e *Expr, dims, symbols []Row) Row {
	switch e.Kind {
	case KindConst:
		return Number(e.Value)
	case KindDim:
		return dims[e.Value]
	case KindSymbol:
		return symbols[e.Value]
	}
	x, y := s.Flatten(e.LHS, dims, symbols), s.Flatten(e.RHS, dims, symbols)
	if e.Kind == KindMul && len(x) == 1 {
		x, y = y, x
	}
	switch n, constant := y.Constant(); {
	case e.Kind == KindAdd:
		return x.Plus(y, 1)
	case e.Kind == KindMul && constant:
		return Number(0).Plus(x, n)
	case !constant || n <= 0:
		return s.Unknown()
	case e.Kind == KindFloorDiv:
		return s.FloorDiv(x, n)
	case e.Kind == KindCeilDiv:
		return s.FloorDiv(x.Shifted(n-1), n)
	default:
		return x.Plus(s.FloorDiv(x, n), -n)
	}
}

// FloorDiv returns the row for x divided by a positive number.
func (s *System) FloorDiv(x Row, divisor int64) Row {
	if x == nil {
		return nil
	}
	if !slices.ContainsFunc(x[1:], func(factor int64) bool { return factor%divisor != 0 }) {
		x = slices.Clone(x)
		for i := range x {
			x[i], _ = KindFloorDiv.Apply(x[i], divisor)
		}
		return x
	}
	for _, q := range s.quotients {
		if q.divisor == divisor && slices.Equal(q.dividend, x) {
			return unit(q.variable)
		}
	}
	q := s.Var()
	s.define(quotient{s.count, x, divisor})
	return q
}

func (s *System) define(q quotient) {
	s.quotients = append(s.quotients, q)
	rest := q.dividend.Plus(unit(q.variable), -q.divisor)
	s.Less(rest, Number(q.divisor))
	s.AtMost(Number(0), rest)
}

// IsEmpty reports whether s is known to have no point.
func (s *System) IsEmpty() bool {
	c := s.Clone()
	c.project(func(int) bool { return true }, false)
	return c.empty
}

// Proves reports whether x <= y at every point.
func (s *System) Proves(x, y Row) bool {
	c := s.Clone()
	c.Less(y, x)
	return c.IsEmpty()
}

// Always reports whether, at every point of s, the variables that require adds
// can be chosen to meet the constraints that it adds. s is of no use afterwards.
func (s *System) Always(require func()) bool {
	given := s.Clone()
	s.zero, s.positive, s.empty = nil, nil, false
	require()
	first := given.count + 1
	given.count = s.count
	free := func(v int) bool { return v >= first && !slices.Contains(s.unknowns, v) }
	// A quotient of given values is given too.
	for _, q := range s.quotients[len(given.quotients):] {
		if !q.dividend.uses(free) {
			s.unknowns = append(s.unknowns, q.variable)
			given.define(q)
		}
	}
	multiples := s.project(free, true)
	if s.empty || s.lost {
		return given.IsEmpty()
	}
	for _, m := range multiples {
		s.addZero(m.dividend.Plus(given.FloorDiv(m.dividend, m.divisor), -m.divisor))
	}
	zero := Number(0)
	return !s.empty && !s.lost &&
		!slices.ContainsFunc(s.positive, func(r Row) bool { return !given.Proves(zero, r) }) &&
		!slices.ContainsFunc(s.zero, func(r Row) bool { return !given.Proves(zero, r) || !given.Proves(r, zero) })
}
