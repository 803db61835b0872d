package affine

import "slices"

// maxConstraints bounds the work of a projection, whose steps can each square
// the number of constraints.
const maxConstraints = 400

// project removes variables: through equations where it can, and otherwise by
// pairing each lower bound with each upper one (Fourier-Motzkin). The result
// holds the true projection. If inner is set it lies within that instead (Pugh's
// dark shadow), at the points where each returned divisor divides its dividend.
func (s *System) project(drop func(variable int) bool, inner bool) (multiples []quotient) {
	for !s.empty && !s.lost {
		if equation, v := s.nextEquation(drop); equation != nil {
			if s.isolate(equation, v, drop) {
				continue
			}
			factor := equation[v]
			if abs(factor) > 1 {
				multiples = append(multiples, quotient{dividend: equation.Plus(unit(v), -factor), divisor: abs(factor)})
			}
			s.rewrite(func(r Row) Row {
				if r.at(v) == 0 {
					return r
				}
				return combine(r, abs(factor), equation, -r[v]*(factor/abs(factor)))
			})
		} else if s.findEquation(drop) {
			continue
		} else if v := s.cheapest(drop); v > 0 {
			s.pairBounds(v, inner)
		} else {
			break
		}
	}
	return multiples
}

// nextEquation returns the equation in which a variable to drop has the smallest factor.
func (s *System) nextEquation(drop func(int) bool) (equation Row, variable int) {
	for _, r := range s.zero {
		for v := len(r) - 1; v > 0; v-- {
			if r[v] != 0 && drop(v) && (equation == nil || abs(r[v]) < abs(equation[variable])) {
				equation, variable = r, v
			}
		}
	}
	return equation, variable
}

// findEquation turns two opposite inequalities on a variable to drop into an
// equation, which can be solved exactly. It reports whether there were any.
func (s *System) findEquation(drop func(int) bool) bool {
	for i, r := range s.positive {
		j := slices.IndexFunc(s.positive[:i], func(other Row) bool {
			return slices.EqualFunc(r, other, func(a, b int64) bool { return a == -b })
		})
		if j >= 0 && r.uses(drop) {
			s.zero, s.positive = append(s.zero, r), slices.Delete(slices.Delete(s.positive, i, i+1), j, j+1)
			return true
		}
	}
	return false
}

// Uncoupled returns s without the hidden variables, and then without the
// inequalities that relate two of the separate ones.
func (s *System) Uncoupled(hidden, separate []Row) *System {
	among := func(list []Row, v int) bool {
		return slices.ContainsFunc(list, func(r Row) bool { return r.Variable() == v })
	}
	c := s.Clone()
	c.project(func(v int) bool { return among(hidden, v) }, false)
	c.positive = slices.DeleteFunc(c.positive, func(r Row) bool {
		return r.uses(func(v int) bool {
			return among(separate, v) && r[:v].uses(func(w int) bool { return among(separate, w) })
		})
	})
	return c
}

// isolate takes one step of Euclid's algorithm on the factors of the variables
// to drop, by a change of variables that keeps every integer point. It reports
// whether there was one to take.
func (s *System) isolate(equation Row, v int, drop func(int) bool) bool {
	shift := make(Row, len(equation))
	for other := 1; other < len(equation) && abs(equation[v]) > 1; other++ {
		if other != v && drop(other) {
			shift[other] = equation[other] / equation[v]
		}
	}
	if !slices.ContainsFunc(shift, func(n int64) bool { return n != 0 }) {
		return false
	}
	s.rewrite(func(r Row) Row { return r.Plus(shift, -r.at(v)) })
	return true
}

func (s *System) rewrite(change func(Row) Row) {
	zero, positive := s.zero, s.positive
	s.zero, s.positive = zero[:0], positive[:0]
	for _, r := range zero {
		s.addZero(change(r))
	}
	for _, r := range positive {
		s.addPositive(change(r))
	}
}

// cheapest returns the variable to drop next, or 0. Those whose pairing is exact come first.
func (s *System) cheapest(drop func(int) bool) (variable int) {
	least := 0
	for v := 1; v <= s.count; v++ {
		var lower, upper int
		var most, fewest int64
		for _, r := range s.positive {
			if factor := r.at(v); factor > 0 {
				lower, most = lower+1, max(most, factor)
			} else if factor < 0 {
				upper, fewest = upper+1, min(fewest, factor)
			}
		}
		cost := lower * upper
		if most > 1 && fewest < -1 {
			cost += maxConstraints
		}
		if lower+upper > 0 && drop(v) && (variable == 0 || cost < least) {
			variable, least = v, cost
		}
	}
	return variable
}

// boundsOn splits the inequalities by how they bound a variable.
func (s *System) boundsOn(v int) (lower, upper, others []Row) {
	for _, r := range s.positive {
		switch factor := r.at(v); {
		case factor > 0:
			lower = append(lower, r)
		case factor < 0:
			upper = append(upper, r)
		default:
			others = append(others, r)
		}
	}
	return lower, upper, others
}

func (s *System) pairBounds(v int, inner bool) {
	lower, upper, others := s.boundsOn(v)
	if s.positive = others; len(others)+len(lower)*len(upper) > maxConstraints {
		s.lost = true
		return
	}
	for _, low := range lower {
		for _, high := range upper {
			r := combine(low, -high[v], high, low[v])
			if inner {
				r = r.Plus(Number(low[v]-1), high[v]+1)
			}
			s.addPositive(r)
		}
	}
}
