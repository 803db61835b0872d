package arith

import (
	"strings"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

// holds reports whether a relation, such as "ge", holds between numbers that compare as order.
func holds(relation string, order int) bool {
	switch {
	case relation == "ne":
		return order != 0
	case order == 0:
		return strings.Contains(relation, "e")
	case order < 0:
		return relation[0] == 'l'
	}
	return relation[0] == 'g'
}

func relationOf(predicate string) string { return predicate[len(predicate)-2:] }

// mirrored returns the predicate that holds with the operands swapped.
func mirrored(predicate string) string {
	return strings.NewReplacer("l", "g", "g", "l").Replace(predicate)
}

// negated returns the integer predicate that holds when the given one does not.
func negated(predicate string) string {
	return strings.NewReplacer("eq", "ne", "ne", "eq", "lt", "ge", "ge", "lt", "le", "gt", "gt", "le").Replace(predicate)
}

func foldCmpI(op *ir.Op) rewrite.Folded {
	predicate, x, y := op.Enum("predicate"), op.Operand(0), op.Operand(1)
	isBit := x.Type().Elem() == ir.I1
	switch inner := extension(x); {
	case x == y && holds(relationOf(predicate), 0):
		return rewrite.ToAttr(splat(op.Type(), 1))
	case x == y:
		return rewrite.ToAttr(splat(op.Type(), 0))
	case predicate == "ne" && isZero(y) && inner != nil && widthOf(inner.Operand(0)) == 1:
		return rewrite.To(inner.Operand(0))
	case isBit && (predicate == "ne" && isZero(y) || predicate == "eq" && isOne(y)):
		return rewrite.To(x)
	case x.Constant() != nil && y.Constant() == nil:
		op.SetEnum("predicate", mirrored(predicate)).SetOperands(ir.List(y, x))
		return rewrite.InPlace(true)
	case x.Constant() == nil:
		return rewrite.NoFold
	}
	return rewrite.ToAttr(evaluateInts(op, op.Type(), func(a, b num.Int) (num.Int, bool) {
		return num.Bool(holds(relationOf(predicate), a.Cmp(b, predicate[0] == 's'))), true
	}))
}

// foldCmpF needs only one constant, if that is a NaN.
func foldCmpF(op *ir.Op) rewrite.Folded {
	x, y := op.Operand(0).Constant(), op.Operand(1).Constant()
	isNaN := func(a *ir.Attr) bool { return a.Kind() == ir.FloatAttr && a.Float().IsNaN() }
	unordered := isNaN(x) || isNaN(y)
	if !unordered && (x.Kind() != ir.FloatAttr || y.Kind() != ir.FloatAttr) {
		return rewrite.NoFold
	}
	var result bool
	switch predicate := op.Enum("predicate"); {
	case predicate == "true" || predicate == "false":
		result = predicate == "true"
	case unordered:
		result = predicate[0] == 'u'
	case predicate == "ord" || predicate == "uno":
		result = predicate == "ord"
	default:
		result = holds(relationOf(predicate), orderOf(x.Float(), y.Float()))
	}
	return rewrite.ToAttr(ir.Bool(result))
}

func orderOf(x, y num.Float) int {
	switch x.Cmp(y) {
	case num.Less:
		return -1
	case num.Greater:
		return 1
	}
	return 0
}

func foldSelect(op *ir.Op) rewrite.Folded {
	condition, then, otherwise := op.Operand(0), op.Operand(1), op.Operand(2)
	switch {
	case then == otherwise || isOne(condition):
		return rewrite.To(then)
	case isZero(condition) || then.Constant().Is("ub.poison"):
		return rewrite.To(otherwise)
	case otherwise.Constant().Is("ub.poison"):
		return rewrite.To(then)
	case otherOperand(condition, "arith.cmpi", then) == otherwise:
		switch condition.Op().Enum("predicate") {
		case "eq":
			return rewrite.To(otherwise)
		case "ne":
			return rewrite.To(then)
		}
	case condition.Constant().Kind() == ir.DenseAttr:
		return rewrite.ToAttr(Evaluate(op.Type(), op.Operands(), func(x []num.Int) (num.Int, bool) { return x[2-x[0].Uint64()], true }))
	}
	return rewrite.NoFold
}
