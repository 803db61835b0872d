package affine

import "slices"

// Map is a list of expressions over some dimensions and symbols.
type Map struct {
	Dims, Symbols int
	Results       []*Expr
}

// NewMap returns a map.
func NewMap(dims, symbols int, results ...*Expr) *Map { return &Map{dims, symbols, results} }

// Identity returns the map that gives back its n dimensions.
func Identity(n int) *Map { return MinorIdentity(n, n) }

// MinorIdentity returns the map that gives back the last few of its dimensions.
func MinorIdentity(dims, results int) *Map {
	return &Map{Dims: dims, Results: Dims(dims-results, results)}
}

// Permutation returns the map whose result i is dimension order[i].
func Permutation(order []int64) *Map { return Projection(len(order), order) }

// Projection returns the map over dims dimensions whose result i is dimension picked[i].
func Projection(dims int, picked []int64) *Map {
	results := make([]*Expr, len(picked))
	for i, position := range picked {
		results[i] = Dim(int(position))
	}
	return &Map{Dims: dims, Results: results}
}

// Inputs returns the number of dimensions and symbols.
func (m *Map) Inputs() int { return m.Dims + m.Symbols }

// Equal reports whether two maps are the same.
func (m *Map) Equal(other *Map) bool {
	return m.Dims == other.Dims && m.Symbols == other.Symbols && slices.EqualFunc(m.Results, other.Results, (*Expr).Equal)
}

// IsIdentity reports whether m gives back its dimensions in order.
func (m *Map) IsIdentity() bool { return m.Dims == len(m.Results) && m.IsMinorIdentity() }

// IsMinorIdentity reports whether m gives back its last dimensions in order.
func (m *Map) IsMinorIdentity() bool {
	for i, e := range m.Results {
		if !e.IsDim(m.Dims - len(m.Results) + i) {
			return false
		}
	}
	return true
}

// IsPermutation reports whether m gives back each of its dimensions once.
func (m *Map) IsPermutation() bool { return m.Dims == len(m.Results) && m.IsProjectedPermutation() }

// IsProjectedPermutation reports whether m has no symbols, and its results are distinct dimensions.
func (m *Map) IsProjectedPermutation() bool { return m.isProjection(false) }

// IsProjectedPermutationOrZero is IsProjectedPermutation that also allows the result 0.
func (m *Map) IsProjectedPermutationOrZero() bool { return m.isProjection(true) }

func (m *Map) isProjection(allowZero bool) bool {
	seen := make([]bool, m.Dims)
	for _, e := range m.Results {
		if e.Kind == KindDim && !seen[e.Value] {
			seen[e.Value] = true
		} else if !allowZero || !e.IsConst(0) {
			return false
		}
	}
	return m.Symbols == 0 && len(m.Results) <= m.Dims
}

// ResultOf returns the first result that is dimension i, or -1.
func (m *Map) ResultOf(i int) int {
	return slices.IndexFunc(m.Results, func(e *Expr) bool { return e.IsDim(i) })
}

// UsesDim reports whether dimension i occurs in any result.
func (m *Map) UsesDim(i int) bool {
	return slices.ContainsFunc(m.Results, func(e *Expr) bool { return e.UsesDim(i) })
}

// UsesSymbol reports whether symbol i occurs in any result.
func (m *Map) UsesSymbol(i int) bool {
	return slices.ContainsFunc(m.Results, func(e *Expr) bool { return e.UsesSymbol(i) })
}

// Inverse returns the map from m's results back to its dimensions, or nil if
// some dimension is not itself a result.
func (m *Map) Inverse() *Map {
	results := make([]*Expr, m.Dims)
	for i := range results {
		position := m.ResultOf(i)
		if position < 0 {
			return nil
		}
		results[i] = Dim(position)
	}
	return &Map{Dims: len(m.Results), Results: results}
}

// Replace applies Expr.Replace to each result, giving a map with the stated inputs.
func (m *Map) Replace(dims, symbols []*Expr, dimCount, symbolCount int) *Map {
	results := make([]*Expr, len(m.Results))
	for i, e := range m.Results {
		results[i] = e.Replace(dims, symbols)
	}
	return &Map{dimCount, symbolCount, results}
}

// Compose returns the map that applies inner and then m. The symbols of m
// come before those of inner.
func (m *Map) Compose(inner *Map) *Map {
	symbols := m.Symbols + inner.Symbols
	inner = inner.Replace(nil, Symbols(m.Symbols, inner.Symbols), inner.Dims, symbols)
	return m.Replace(inner.Results, nil, inner.Dims, symbols)
}

// Eval applies m to its dimensions followed by its symbols; see Expr.Eval.
func (m *Map) Eval(inputs []int64) (values []int64, ok bool) {
	values = make([]int64, len(m.Results))
	for i, e := range m.Results {
		if values[i], ok = e.Eval(inputs[:m.Dims], inputs[m.Dims:]); !ok {
			return nil, false
		}
	}
	return values, true
}

// Set is the points at which each constraint is zero, where IsEq says so, or
// else at least zero.
type Set struct {
	Dims, Symbols int
	Constraints   []*Expr
	IsEq          []bool
}

// Map returns the map whose results are the constraints.
func (s *Set) Map() *Map { return &Map{s.Dims, s.Symbols, s.Constraints} }

// Holds reports whether the values of the constraints satisfy them all.
func (s *Set) Holds(values []int64) bool {
	for i, value := range values {
		if value < 0 || value > 0 && s.IsEq[i] {
			return false
		}
	}
	return true
}
