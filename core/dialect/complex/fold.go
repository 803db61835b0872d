package complex

import (
	"math"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

func defineFolds(d *ir.Dialect) {
	rewrite.FoldHook.Set(foldCreate, d.Op("create"))
	rewrite.FoldHook.Set(foldPart, d.Ops("re im")...)
	rewrite.FoldHook.Set(foldSum, d.Ops("add sub")...)
	rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded { return keepIf(op.Operand(0), is(op.Operand(1), 1)) }, d.Ops("mul div")...)
	rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded { return undo(op, op.Name()) }, d.Ops("neg conj")...)
	rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded { return undo(op, "complex.log") }, d.Op("exp"))
	rewrite.FoldHook.Set(foldLog, d.Op("log"))
	rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded { return keepIf(op.Operand(0), op.Operand(0).Type() == op.Type()) }, d.Op("bitcast"))
	rewrite.AddCanonical(d,
		rewrite.On("complex.re complex.im", "PartOfNegation", partOfNegation),
		rewrite.On("complex.bitcast arith.bitcast", "JoinBitcasts", joinBitcasts))
}

func keepIf(v *ir.Value, holds bool) rewrite.Folded {
	if holds {
		return rewrite.To(v)
	}
	return rewrite.NoFold
}

func undo(op *ir.Op, inverse string) rewrite.Folded {
	if inner := op.Operand(0).From(inverse); inner != nil {
		return rewrite.To(inner.Operand(0))
	}
	return rewrite.NoFold
}

// partsOf returns the two parts of a constant, or nil.
func partsOf(v *ir.Value) []num.Float {
	if !isPair(v.Constant(), v.Type()) || !v.Type().Part().IsFloat() {
		return nil
	}
	return ir.Each(v.Constant().Elems(), (*ir.Attr).Float)
}

func is(v *ir.Value, number float64) bool {
	parts := partsOf(v)
	return parts != nil && parts[0].Is(number) && parts[1].IsZero()
}

func foldCreate(op *ir.Op) rewrite.Folded {
	re, im := op.Operand(0).From("complex.re"), op.Operand(1).From("complex.im")
	if re != nil && im != nil && re.Operand(0) == im.Operand(0) {
		return rewrite.To(re.Operand(0))
	}
	return rewrite.NoFold
}

func partIndex(op *ir.Op) int {
	if op.Is("complex.im") {
		return 1
	}
	return 0
}

func foldPart(op *ir.Op) rewrite.Folded {
	whole := op.Operand(0)
	if partsOf(whole) != nil {
		return rewrite.ToAttr(whole.Constant().Elems()[partIndex(op)])
	}
	if create := whole.From("complex.create"); create != nil {
		return rewrite.To(create.Operand(partIndex(op)))
	}
	return rewrite.NoFold
}

// foldSum also cancels (a - b) + b and (a + b) - b, where rounding cannot tell or the op allows it.
func foldSum(op *ir.Op) rewrite.Folded {
	first, inverse := num.Float.Sub, "complex.sub"
	second := num.Float.Add
	if op.Is("complex.sub") {
		first, second, inverse = second, first, "complex.add"
	}
	for side := range 2 {
		inner := op.Operand(side).From(inverse)
		if inner == nil || inner.Operand(1) != op.Operand(1-side) || side == 1 && op.Is("complex.sub") {
			continue
		}
		a, b := partsOf(inner.Operand(0)), partsOf(inner.Operand(1))
		if op.HasFlag("fastmath", "reassoc") || a != nil && b != nil && second(first(a[0], b[0]), b[0]) == a[0] && second(first(a[1], b[1]), b[1]) == a[1] {
			return rewrite.To(inner.Operand(0))
		}
	}
	return keepIf(op.Operand(0), is(op.Operand(1), 0))
}

// foldLog undoes exp only within the logarithm's principal branch.
func foldLog(op *ir.Op) rewrite.Folded {
	folded := undo(op, "complex.exp")
	if !folded.Found() {
		return folded
	}
	parts := partsOf(folded.Value)
	return keepIf(folded.Value, op.HasFlag("fastmath", "reassoc") || parts != nil && math.Abs(parts[1].Float64()) < math.Pi)
}

func partOfNegation(rw *rewrite.Rewriter, op *ir.Op) bool {
	negation := op.Operand(0).From("complex.neg")
	if negation == nil || negation.Operand(0).From("complex.create") == nil {
		return false
	}
	return rw.ReplaceNew(op, "arith.negf", ir.List(negation.Operand(0).Op().Operand(partIndex(op))))
}

func joinBitcasts(rw *rewrite.Rewriter, op *ir.Op) bool {
	inner := op.Operand(0).Op()
	if !inner.Is("complex.bitcast") && (!inner.Is("arith.bitcast") || !op.Is("complex.bitcast")) {
		return false
	}
	from, to := inner.Operand(0).Type(), op.Type()
	switch {
	case from.IsComplex() && to.IsComplex() && from != to:
		return false
	case from.IsComplex() || to.IsComplex():
		return rw.ReplaceNew(op, "complex.bitcast", inner.Operands())
	}
	return rw.ReplaceNew(op, "arith.bitcast", inner.Operands())
}
