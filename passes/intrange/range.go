package intrange

import (
	"math/big"

	"mlirplay/core/ir"
	"mlirplay/core/num"
)

// interval has the least and the greatest of some numbers.
type interval struct{ low, high num.Int }

// bounds limits an integer, or each element of a vector, under both readings of its bits.
type bounds struct{ unsigned, signed interval }

func widthOf(t *ir.Type) int {
	if t.IsMemRef() || !t.Elem().IsIntOrIndex() {
		return 0
	}
	return t.Elem().Width()
}

func anything(width int) bounds {
	return bounds{interval{num.NewInt(width, 0), num.AllOnes(width)}, interval{num.MinSigned(width), num.MaxSigned(width)}}
}

func exactly(n num.Int) bounds { return bounds{interval{n, n}, interval{n, n}} }

func (b bounds) as(signed bool) interval {
	if signed {
		return b.signed
	}
	return b.unsigned
}

func (b bounds) width() int { return b.signed.low.Width() }

func (b bounds) isNonNegative() bool { return !b.signed.low.IsNegative() }

// between returns the bounds that follow from an interval under one reading.
func between(low, high num.Int, signed bool) bounds {
	b := anything(low.Width())
	if signed || low.IsNegative() == high.IsNegative() {
		b.signed = interval{low, high}
	}
	if !signed || low.IsNegative() == high.IsNegative() {
		b.unsigned = interval{low, high}
	}
	return b
}

// spanning returns the bounds of exact results, or no bounds if one of them would wrap.
func spanning(width int, signed bool, results ...*big.Int) bounds {
	low, high := results[0], results[0]
	for _, n := range results {
		if n.Cmp(low) < 0 {
			low = n
		}
		if n.Cmp(high) > 0 {
			high = n
		}
	}
	first, last := num.IntFromBig(width, low), num.IntFromBig(width, high)
	wrapsAlike := new(big.Int).Sub(low, first.Big(signed)).Cmp(new(big.Int).Sub(high, last.Big(signed))) == 0
	if !wrapsAlike {
		return anything(width)
	}
	return between(first, last, signed)
}

func (b bounds) union(other bounds) bounds {
	either := func(signed bool) interval {
		return interval{b.as(signed).low.Min(other.as(signed).low, signed), b.as(signed).high.Max(other.as(signed).high, signed)}
	}
	return bounds{either(false), either(true)}
}

func (b bounds) intersection(other bounds) bounds {
	both := func(signed bool) interval {
		i := interval{b.as(signed).low.Max(other.as(signed).low, signed), b.as(signed).high.Min(other.as(signed).high, signed)}
		if i.low.Cmp(i.high, signed) > 0 {
			return b.as(signed)
		}
		return i
	}
	return bounds{both(false), both(true)}
}

// atCorners bounds a function that is monotonic in each argument while the other is fixed.
func atCorners(x, y bounds, signed bool, f func(z, a, b *big.Int) *big.Int) bounds {
	var results []*big.Int
	for _, a := range ir.List(x.as(signed).low, x.as(signed).high) {
		for _, b := range ir.List(y.as(signed).low, y.as(signed).high) {
			results = append(results, f(new(big.Int), a.Big(signed), b.Big(signed)))
		}
	}
	return spanning(x.width(), signed, results...)
}

// resized returns the bounds after an extension or a truncation.
func (b bounds) resized(width int, signed bool) bounds {
	under := func(signed bool) bounds {
		return spanning(width, signed, b.as(signed).low.Big(signed), b.as(signed).high.Big(signed))
	}
	if width > b.width() {
		return under(signed)
	}
	return under(false).intersection(under(true))
}
