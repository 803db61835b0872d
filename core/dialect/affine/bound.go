package affine

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
)

// Number returns the bound that is a constant.
func Number(n int64) Bound { return Bound{Map: affine.NewMap(0, 0, affine.Const(n))} }

// OfDims returns the bound with some results, whose dimensions are values.
func OfDims(values []*ir.Value, results ...*affine.Expr) Bound {
	return Bound{affine.NewMap(len(values), 0, results...), values}
}

// Result returns b with only result i.
func (b Bound) Result(i int) Bound { return b.WithResults(b.Map.Results[i : i+1]) }

// Each returns b with f of each result.
func (b Bound) Each(f func(*affine.Expr) *affine.Expr) Bound {
	return b.WithResults(ir.Each(b.Map.Results, f))
}

// Join returns the bound with the results of b and then those of other.
func (b Bound) Join(other Bound) Bound {
	m, n := b.Map, other.Map
	shifted := n.Replace(affine.Dims(m.Dims, n.Dims), affine.Symbols(m.Symbols, n.Symbols), m.Dims+n.Dims, m.Symbols+n.Symbols)
	shifted.Results = slices.Concat(m.Results, shifted.Results)
	return Bound{shifted, slices.Concat(b.Operands[:m.Dims], other.Operands[:n.Dims], b.Operands[m.Dims:], other.Operands[n.Dims:])}
}

// Minus returns each result of b less that of other, or less its only one, composed.
func (b Bound) Minus(other Bound) Bound {
	both, count := b.Join(other), len(b.Map.Results)
	results := both.Map.Results
	for i := range count {
		results[i] = affine.Sub(results[i], results[min(count+i, len(results)-1)])
	}
	return both.WithResults(results[:count]).Composed().Canonical()
}

// Same reports whether two bounds are known to have the same results.
func (b Bound) Same(other Bound) bool {
	return b.Equal(other) || len(b.Map.Results) == len(other.Map.Results) &&
		!slices.ContainsFunc(b.Minus(other).Map.Results, func(e *affine.Expr) bool { return !e.IsConst(0) })
}

// Apply builds an affine.apply of a bound with one result.
func (b Bound) Apply(builder *ir.Builder) *ir.Value { return Apply(builder, b.Map, b.Operands...) }

// Least builds the least of b's results.
func (b Bound) Least(builder *ir.Builder) *ir.Value {
	if len(b.Map.Results) == 1 {
		return b.Apply(builder)
	}
	return builder.ValueWith("affine.min", ir.Index, b.Operands, ir.With("map", ir.AffineMap(b.Map)))
}

// Step returns the step of an affine.for.
func Step(loop *ir.Op) int64 { return loop.Attr("step").Int64() }

// RangeOf returns the bounds and the step of an induction variable of an affine.for or affine.parallel.
func RangeOf(iv *ir.Value) (lower, upper Bound, step int64) {
	loop := iv.Block().Parent()
	lower, upper = Bounds(loop)
	if loop.Is("affine.for") {
		return lower, upper, Step(loop)
	}
	group := func(b Bound, name string) Bound {
		sizes, start := loop.Attr(name).Ints(), int64(0)
		for _, size := range sizes[:iv.Index()] {
			start += size
		}
		return b.WithResults(b.Map.Results[start : start+sizes[iv.Index()]])
	}
	return group(lower, "lowerBoundsGroups"), group(upper, "upperBoundsGroups"), loop.Attr("steps").Ints()[iv.Index()]
}

// SetBounds changes the bounds of an affine.for.
func SetBounds(loop *ir.Op, lower, upper Bound) {
	lowerOperands, upperOperands := slices.Clone(lower.Operands), slices.Clone(upper.Operands)
	loop.SetAttr("lowerBoundMap", ir.AffineMap(lower.Map))
	loop.SetAttr("upperBoundMap", ir.AffineMap(upper.Map))
	loop.SetGroup("lowerBoundOperands", lowerOperands...)
	loop.SetGroup("upperBoundOperands", upperOperands...)
}
