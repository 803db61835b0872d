package tosaopt

import (
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// constantFold computes ops on constants that are not splats. It leaves alone a
// constant with other users, since both it and the result would have to be kept.
type constantFold struct{ aggressive bool }

func (p *constantFold) Options(o *passes.Options) {
	o.Bool(&p.aggressive, "aggressive-reduce-constant", false)
}

func (p *constantFold) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.Apply(op, append(ir.List(rewrite.On("tosa.reciprocal", "FoldReciprocal", foldReciprocal), rewrite.On("tosa.transpose", "FoldTranspose", foldTranspose),
		rewrite.On("tosa.reduce_all tosa.reduce_any tosa.reduce_max tosa.reduce_min tosa.reduce_product tosa.reduce_sum", "FoldReduction", p.foldReduction)),
		rewrite.CanonicalOf("tosa")...)...)
	return nil
}

// literal returns the values of op's input, if it may be folded.
func literal(op *ir.Op, shared bool) *ir.Attr {
	input := op.Operand(0)
	values := input.Constant()
	if values.Kind() != ir.DenseAttr || !op.Type().IsStatic() || values.Type().Elem() != op.Type().Elem() || !shared && !input.HasOneUse() {
		return nil
	}
	return values
}

func foldReciprocal(rw *rewrite.Rewriter, op *ir.Op) bool {
	elem := op.Type().Elem()
	return elem.IsFloat() && op.Operand(0).From("tosa.const") != nil && literal(op, false) != nil &&
		rw.Replace(op, tosa.Const(&rw.Builder, arith.Evaluate(op.Type(), op.Operands(), func(x []num.Int) (num.Int, bool) {
			return num.NewFloat(elem.Format(), 1).Div(num.FloatFromBits(elem.Format(), x[0])).Bits(), true
		})))
}

func foldTranspose(rw *rewrite.Rewriter, op *ir.Op) bool {
	input, t := op.Operand(0), op.Type()
	var data string
	if values := literal(op, false); values != nil {
		data = values.Raw()
	} else if values = input.Constant(); values.Kind() == ir.ResourceAttr && input.HasOneUse() {
		data = values.Resource().Data
	}
	if !t.IsStatic() || !t.Elem().IsIntOrIndex() && !t.Elem().IsFloat() || int64(len(data)) != t.NumElements()*int64(ir.ElemBytes(t.Elem())) {
		return false
	}
	return rw.Replace(op, tosa.Const(&rw.Builder, tensor.Transposed(t, data, op.Attr("perms").Ints())))
}

func (p *constantFold) foldReduction(rw *rewrite.Rewriter, op *ir.Op) bool {
	values, t := literal(op, p.aggressive), op.Type()
	if values == nil || op.Operand(0).From("tosa.const") == nil || !t.Elem().IsInt() || t.Rank() == 0 {
		return false
	}
	axis, count := op.Attr("axis").Int64(), t.NumElements()
	length, stride := values.Type().Shape()[axis], ir.RowMajorStrides(t.Shape())[axis]
	if values.IsSplat() {
		if count = 1; length > rewrite.MaxUnroll {
			return false
		}
	}
	var out []byte
	combine := combiner(op)
	for i := range count {
		start := i/stride*stride*length + i%stride
		result := values.BitsAt(int(start))
		for j := int64(1); j < length; j++ {
			result = combine(result, values.BitsAt(int(start+j*stride)))
		}
		out = result.AppendBytes(out)
	}
	return rw.Replace(op, tosa.Const(&rw.Builder, ir.DenseRaw(t, string(out))))
}

func combiner(op *ir.Op) func(x, y num.Int) num.Int {
	signed := !tosa.IsUnsigned(op.Type().Elem())
	switch op.Name() {
	case "tosa.reduce_all":
		return num.Int.And
	case "tosa.reduce_any":
		return num.Int.Or
	case "tosa.reduce_sum":
		return num.Int.Add
	case "tosa.reduce_product":
		return num.Int.Mul
	case "tosa.reduce_min":
		return func(x, y num.Int) num.Int { return x.Min(y, signed) }
	}
	return func(x, y num.Int) num.Int { return x.Max(y, signed) }
}
