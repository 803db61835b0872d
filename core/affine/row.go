package affine

import (
	"math"
	"math/bits"
	"slices"
)

// Row is a linear form: a constant, and then a factor for each variable of a
// System. Missing factors are 0. A nil Row is one whose arithmetic overflowed.
type Row []int64

// Number returns the row that is n.
func Number(n int64) Row { return Row{n} }

// Plus returns r + times * other.
func (r Row) Plus(other Row, times int64) Row { return combine(r, 1, other, times) }

// Minus returns r - other.
func (r Row) Minus(other Row) Row { return r.Plus(other, -1) }

// Shifted returns r + n.
func (r Row) Shifted(n int64) Row { return r.Plus(Row{n}, 1) }

// Constant returns the value of a row without variables.
func (r Row) Constant() (value int64, ok bool) { return r.at(0), len(r) == 1 }

// Variable returns the number of the last variable in r.
func (r Row) Variable() int { return len(r) - 1 }

func (r Row) at(i int) int64 {
	if i < len(r) {
		return r[i]
	}
	return 0
}

// uses reports whether r has a variable that selected picks.
func (r Row) uses(selected func(variable int) bool) bool {
	for v := 1; v < len(r); v++ {
		if r[v] != 0 && selected(v) {
			return true
		}
	}
	return false
}

func abs(n int64) int64 { return max(n, -n) }

// fits reports whether a product is small enough for two such to be added.
func fits(x, y int64) bool {
	high, low := bits.Mul64(uint64(abs(x)), uint64(abs(y)))
	return high == 0 && low <= math.MaxInt64/2
}

// combine returns a * x + b * y, without trailing zeros.
func combine(x Row, a int64, y Row, b int64) Row {
	if x == nil || y == nil {
		return nil
	}
	sum := make(Row, max(len(x), len(y)))
	for i := range sum {
		if !fits(a, x.at(i)) || !fits(b, y.at(i)) {
			return nil
		}
		sum[i] = a*x.at(i) + b*y.at(i)
	}
	for len(sum) > 1 && sum[len(sum)-1] == 0 {
		sum = sum[:len(sum)-1]
	}
	return sum
}

func unit(variable int) Row {
	r := make(Row, variable+1)
	r[variable] = 1
	return r
}

// tightened divides r by what its factors have in common. The constant rounds
// down, and exact reports whether it had no need to.
func (r Row) tightened() (tight Row, exact bool) {
	var common int64
	for _, factor := range r[1:] {
		common = GCD(common, factor)
	}
	if common <= 1 {
		return r, true
	}
	tight = slices.Clone(r)
	for i := range tight {
		tight[i], _ = KindFloorDiv.Apply(r[i], common)
	}
	return tight, r[0]%common == 0
}

// expr writes r in terms of the variables' expressions, or returns nil if one has none.
func (r Row) expr(known []*Expr) *Expr {
	total := Const(0)
	for v := 1; v < len(r); v++ {
		if r[v] != 0 {
			if known[v] == nil {
				return nil
			}
			total = Add(total, Mul(known[v], Const(r[v])))
		}
	}
	return Add(total, Const(r.at(0)))
}
