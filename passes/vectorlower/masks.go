package vectorlower

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Mask is lower-vector-mask, which gives a mask to the ops that can take one as an operand.
var Mask = passes.Def{Name: "lower-vector-mask", Anchor: "func.func", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Apply(root, append(rewrite.CanonicalOf("vector.mask"), rewrite.On("vector.mask", "MaskAsOperand", maskAsOperand))...)
	return nil
}}

func maskAsOperand(rw *rewrite.Rewriter, op *ir.Op) bool {
	inner, mask := vector.Masked(op), op.Operand(0)
	if inner == nil || ir.PartIndex(inner.Def.Operands, "mask") < 0 || op.Input("passthru") != nil {
		return false
	}
	if own := inner.Input("mask"); own != nil {
		if all, _ := vector.LanesOf(own); !all {
			mask = arith.Binary(&rw.Builder, "arith.andi", mask, own)
		}
	}
	inner.SetGroup("mask", mask)
	return rw.ReplaceOp(op, rw.Clone(inner, nil))
}

// steps builds the constant 0, 1, 2 and so on.
func (e emitter) steps(t *ir.Type) *ir.Value {
	return arith.Constant(&e.Builder, ir.Dense(t, ir.Each(e.count(t.NumElements()), func(i int64) *ir.Attr { return ir.Integer(t.Elem(), i) })...))
}

func lowerStep(e emitter, op *ir.Op) bool {
	return op.Type().Scalable() == 0 && e.finish(e.steps(op.Type()))
}

func (s Settings) lowerCreateMask(e emitter, op *ir.Op) bool {
	t, b := op.Type(), &e.Builder
	switch {
	case t.Scalable()&1 != 0:
		return false
	case t.Rank() <= 1:
		return e.finish(Below(b, e.steps(t.WithElem(s.LaneType())), op.Operand(0)))
	}
	set, unset := e.Value(op.Name(), rowOf(t), op.Operands()[1:]...), e.zero(rowOf(t))
	return e.finish(e.rows(e.zero(t), func(i int64) *ir.Value {
		return arith.Select(b, arith.Compare(b, "slt", arith.Index(b, i), op.Operand(0)), set, unset)
	}))
}

// Below builds the mask of the lanes whose numbers are less than an index.
func Below(b *ir.Builder, lanes, bound *ir.Value) *ir.Value {
	return arith.Compare(b, "slt", lanes, b.Value("vector.broadcast", lanes.Type(), b.Value("arith.index_cast", lanes.Type().Elem(), bound)))
}

// lowerConstantMask never meets a mask that is all set or all clear, since those fold.
func lowerConstantMask(e emitter, op *ir.Op) bool {
	t, sizes := op.Type(), op.Attr("mask_dim_sizes").Ints()
	switch {
	case t.Scalable()&1 != 0:
		return false
	case t.Rank() <= 1:
		return e.finish(arith.Constant(&e.Builder, ir.Dense(t, ir.Each(e.count(t.NumElements()), func(i int64) *ir.Attr { return ir.Bool(i < sizes[0]) })...)))
	}
	set, result := vector.ConstantMask(&e.Builder, rowOf(t), sizes[1:]), e.zero(t)
	for _, i := range e.count(sizes[0]) {
		result = e.insert(set, result, i)
	}
	return e.finish(result)
}

// selectAsBroadcast applies to a choice between the masks of one lane.
func selectAsBroadcast(e emitter, op *ir.Op) bool {
	t := op.Type()
	return t.IsVector() && t.Elem() == ir.I1 && slices.Equal(vector.Dims(t), []vector.Dim{{Size: 1}}) && op.Operand(0).Type() == ir.I1 &&
		op.Operand(1).Constant().Uniform() == ir.True && op.Operand(2).Constant().Uniform() == ir.False && e.finish(e.broadcast(t, op.Operand(0)))
}
