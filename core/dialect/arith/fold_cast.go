package arith

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

func defineCastFolds(d *ir.Dialect) {
	rewrite.FoldHook.Set(foldResize, d.Ops("extsi extui trunci index_cast index_castui bitcast")...)
	rewrite.FoldHook.Set(foldIntToFloat, d.Ops("sitofp uitofp")...)
	rewrite.FoldHook.Set(foldFloatToInt, d.Ops("fptosi fptoui")...)
	rewrite.FoldHook.Set(foldFloatResize, d.Ops("extf truncf")...)
}

func widthOf(v *ir.Value) int { return v.Type().Elem().Width() }

// extension returns the extsi or extui that defines v, or nil.
func extension(v *ir.Value) *ir.Op {
	if op := v.Op(); op.Is("arith.extsi") || op.Is("arith.extui") {
		return op
	}
	return nil
}

// skipInner makes a cast read what the cast before it reads.
func skipInner(op *ir.Op) rewrite.Folded {
	source := op.Operand(0).Op().Operand(0)
	if source.Type() == op.Type() {
		return rewrite.To(source)
	}
	op.SetOperand(0, source)
	return rewrite.InPlace(true)
}

func foldResize(op *ir.Op) rewrite.Folded {
	input, width := op.Operand(0), widthOf(op.Result())
	truncates := op.Is("arith.trunci")
	switch {
	case input.From(op.Name()) != nil && (truncates || extension(input) != nil):
		if truncates && input.Op().Attr("overflowFlags") != op.Attr("overflowFlags") {
			op.SetAttr("overflowFlags", mergedOverflow(op, input.Op()).Value)
		}
		return skipInner(op)
	case truncates && extension(input) != nil && widthOf(input.Op().Operand(0)) >= width:
		return skipInner(op)
	}
	signed := !op.Is("arith.extui") && !op.Is("arith.index_castui")
	return evaluateUnary(op, func(x num.Int) (num.Int, bool) { return x.Resize(width, signed), true })
}

func foldIntToFloat(op *ir.Op) rewrite.Folded {
	return evaluateUnary(op, func(x num.Int) (num.Int, bool) {
		return num.FloatFromInt(op.Type().Elem().Format(), x, op.Is("arith.sitofp")).Bits(), true
	})
}

func foldFloatToInt(op *ir.Op) rewrite.Folded {
	return evaluateUnary(op, func(x num.Int) (num.Int, bool) {
		return floatIn(op.Operand(0), x).ToInt(widthOf(op.Result()), op.Is("arith.fptosi"))
	})
}

// foldFloatResize folds a constant only if no precision is lost.
func foldFloatResize(op *ir.Op) rewrite.Folded {
	input := op.Operand(0)
	if inner := input.From("arith.extf"); inner != nil && op.Is("arith.truncf") {
		if source := inner.Operand(0); source.Type() == op.Type() || widthOf(source) > widthOf(op.Result()) {
			return skipInner(op)
		}
	}
	if inner := input.From("arith.truncf"); inner != nil && inner.Operand(0).Type() == op.Type() &&
		op.HasFlag("fastmath", "contract") && inner.HasFlag("fastmath", "contract") {
		return skipInner(op)
	}
	return evaluateUnary(op, func(x num.Int) (num.Int, bool) {
		converted, exact := floatIn(input, x).ConvertExact(op.Type().Elem().Format())
		return converted.Bits(), exact
	})
}
