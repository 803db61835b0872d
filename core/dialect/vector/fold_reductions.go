package vector

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineReductionFolds(d *ir.Dialect) {
	rewrite.AddCanonical(d,
		rewrite.On("vector.reduction vector.multi_reduction", "ReduceOneElement", reduceOneElement),
		rewrite.On("arith.addi arith.addf", "AddIntoContract", addIntoContract))
}

// reduceOneElement applies if each result is made of just one element.
func reduceOneElement(rw *rewrite.Rewriter, op *ir.Op) bool {
	source, acc, mask := op.Operand(0), op.Input("acc"), MaskAround(op)
	if !sameCount(source.Type(), op.Type()) || mask != nil && acc == nil {
		return false
	}
	b := rw.At(Outermost(op))
	narrow := func(v *ir.Value) *ir.Value {
		if op.Type().IsVector() {
			return b.Value("vector.shape_cast", op.Type().WithElem(v.Type().Elem()), v)
		}
		return Extract(b, v, At(make([]int64, v.Type().Rank())...))
	}
	if mask != nil {
		mask = narrow(mask)
	}
	result := narrow(source)
	if mask == nil && op.Is("vector.multi_reduction") {
		result, acc = acc, result // the order in which MLIR writes them
	}
	if acc != nil {
		result = Combine(b, op.Enum("kind"), result, acc, mask, FastMath(op)...)
	}
	return rw.Replace(Outermost(op), result)
}

// FastMath returns op's fastmath attribute, if it has one.
func FastMath(op *ir.Op) []ir.Named {
	return slices.DeleteFunc(op.Attrs(), func(attr ir.Named) bool { return attr.Name != "fastmath" })
}

// addIntoContract makes what is added to a sum from zero the start of that sum.
func addIntoContract(rw *rewrite.Rewriter, op *ir.Op) bool {
	for i, v := range op.Operands() {
		contract := v.From("vector.contract")
		if contract == nil || contract.Enum("kind") != "add" {
			continue
		}
		if start := contract.Operand(2).Constant().Uniform(); start != nil && start.Int().IsZero() {
			return rw.ReplaceNew(op, contract.Name(), ir.List(contract.Operand(0), contract.Operand(1), op.Operand(1-i)), contract.Attrs()...)
		}
	}
	return false
}
