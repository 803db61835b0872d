package affine

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func foldFor(op *ir.Op) rewrite.Folded {
	oldLower, oldUpper := Bounds(op)
	lower, upper := oldLower.tightened(true), oldUpper.tightened(false)
	changed := !lower.Map.Equal(oldLower.Map) || !upper.Map.Equal(oldUpper.Map)
	if changed {
		SetBounds(op, lower, upper)
	}
	if results := knownResults(op); results != nil {
		return rewrite.ToValues(results)
	}
	return rewrite.InPlace(changed)
}

// tightened simplifies a bound that is the greatest or the least of its results.
func (b Bound) tightened(greatest bool) Bound {
	if _, constant := b.Constant(); constant && len(b.Operands) == 0 {
		return b
	}
	if value := extreme(b.values(), greatest); value != nil {
		return Number(value.Int64())
	}
	b = b.Composed().Canonical()
	// Drop each result that another always beats; of equals, the last stays.
	var results []*affine.Expr
	for i, e := range b.Map.Results {
		own, beaten := b.rangeOf(e), false
		for j, rival := range b.Map.Results {
			low, high := own, b.rangeOf(rival)
			if !greatest {
				low, high = high, low
			}
			beaten = beaten || j != i && low.known && high.known && (low.most < high.least || low.most == high.least && (low != high || j > i))
		}
		if own.known && own.least == own.most {
			e = affine.Const(own.least)
		}
		if !beaten {
			results = append(results, e)
		}
	}
	return b.WithResults(results).distinct()
}

// knownResults returns the results of a loop that never runs, or that only yields.
func knownResults(op *ir.Op) []*ir.Value {
	if len(op.Results()) == 0 {
		return nil
	}
	inits, body := op.Group("inits"), op.Body()
	span := ivRange(body.Arg(0))
	if span.known && span.least > span.most {
		return inits
	}
	if body.First() != body.Last() {
		return nil
	}
	results := slices.Clone(body.Last().Operands())
	for i, v := range results {
		switch carried := v.Block() == body; {
		case carried && v.Index() == i+1:
			results[i] = inits[i]
		case !span.known || carried && (v.Index() == 0 || span.least != span.most):
			return nil
		case carried:
			results[i] = inits[v.Index()-1]
		}
	}
	return results
}

func foldParallel(op *ir.Op) rewrite.Folded {
	oldLower, oldUpper := Bounds(op)
	lower, upper := oldLower.Composed(), oldUpper.Composed()
	if lower.Equal(oldLower) && upper.Equal(oldUpper) {
		return rewrite.NoFold
	}
	op.SetAttr("lowerBoundsMap", ir.AffineMap(lower.Map))
	op.SetAttr("upperBoundsMap", ir.AffineMap(upper.Map))
	op.SetOperands(slices.Concat(lower.Operands, upper.Operands))
	return rewrite.InPlace(true)
}

// interval is the values that an expression can have.
type interval struct {
	least, most int64
	known       bool
}

// modest keeps the arithmetic on intervals far from overflow.
func modest(least, most int64) interval {
	const limit = 1 << 31
	return interval{least, most, max(least, most) < limit && min(least, most) > -limit}
}

// ivRange returns the values of the induction variable of an affine.for with constant bounds.
func ivRange(v *ir.Value) interval {
	loop := v.Block().Parent()
	if !v.IsArg() || v.Index() != 0 || !loop.Is("affine.for") {
		return interval{}
	}
	lower, upper := Bounds(loop)
	first, hasFirst := lower.Constant()
	end, hasEnd := upper.Constant()
	if !hasFirst || !hasEnd || !modest(first, end).known {
		return interval{}
	}
	if end <= first {
		return modest(first, end-1)
	}
	return modest(first, end-1-(end-1-first)%loop.Attr("step").Int64())
}

func (b Bound) rangeOf(e *affine.Expr) interval {
	if e.Kind == affine.KindConst {
		return modest(e.Value, e.Value)
	}
	if !e.IsBinary() {
		span := ivRange(b.WithResults(ir.List(e)).operand())
		span.known = span.known && span.least <= span.most
		return span
	}
	x, y := b.rangeOf(e.LHS), b.rangeOf(e.RHS)
	constant := y.known && y.least == y.most
	switch {
	case e.Kind == affine.KindMod && constant && y.least > 0:
		if x.known && x.least >= 0 && x.most < y.least {
			return x
		}
		return modest(0, y.least-1)
	case !x.known || !y.known:
	case e.Kind == affine.KindAdd:
		return modest(x.least+y.least, x.most+y.most)
	case constant && (e.Kind == affine.KindMul || y.least > 0):
		first, _ := e.Kind.Apply(x.least, y.least)
		last, _ := e.Kind.Apply(x.most, y.least)
		return modest(min(first, last), max(first, last))
	}
	return interval{}
}

// withinLoops drops the divisions and remainders that the bounds of loops decide.
func (b Bound) withinLoops() Bound { return b.Each(b.narrow) }

func (b Bound) narrow(e *affine.Expr) *affine.Expr {
	if !e.IsBinary() {
		return e
	}
	e = affine.Binary(e.Kind, b.narrow(e.LHS), b.narrow(e.RHS))
	if !e.IsBinary() || e.Kind == affine.KindAdd || e.Kind == affine.KindMul || e.RHS.Kind != affine.KindConst || e.RHS.Value <= 0 {
		return e
	}
	switch own, dividend := b.rangeOf(e), b.rangeOf(e.LHS); {
	case e.Kind == affine.KindMod && own.known && own == dividend:
		return e.LHS
	case e.Kind == affine.KindMod && b.divisorOf(e.LHS)%e.RHS.Value == 0:
		return affine.Const(0)
	case e.Kind != affine.KindMod && own.known && own.least == own.most:
		return affine.Const(own.least)
	case e.Kind != affine.KindCeilDiv && e.LHS.Kind == affine.KindAdd:
		return b.dropDigit(e)
	}
	return e
}

// dropDigit simplifies the quotient or remainder of high + low, where low is less
// than some number that high is a multiple of.
func (b Bound) dropDigit(e *affine.Expr) *affine.Expr {
	for _, terms := range [...][2]*affine.Expr{{e.LHS.LHS, e.LHS.RHS}, {e.LHS.RHS, e.LHS.LHS}} {
		high, low := terms[0], terms[1]
		switch unit, span := b.divisorOf(high), b.rangeOf(low); {
		case low.Kind != affine.KindDim || !span.known || span.least < 0 || span.most >= unit:
		case e.Kind == affine.KindFloorDiv && e.RHS.Value%unit == 0:
			return affine.FloorDiv(high, e.RHS)
		case e.Kind == affine.KindMod && unit%e.RHS.Value == 0:
			return affine.Mod(low, e.RHS)
		}
	}
	return e
}

// divisorOf returns a number that e is a multiple of.
func (b Bound) divisorOf(e *affine.Expr) int64 {
	if v := b.WithResults(ir.List(e)).operand(); v != nil && v.IsArg() && v.Index() == 0 && v.Block().Parent().Is("affine.for") {
		lower, _, step := RangeOf(v)
		for _, start := range lower.Map.Results {
			step = affine.GCD(step, start.KnownDivisor())
		}
		return step
	}
	return e.KnownDivisor()
}
