package loweraffine

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// ExpandIndexOps lowers only the ops that join and split indices.
var ExpandIndexOps = passes.Def{Name: "affine-expand-index-ops", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(indexPatterns...), Local: true})
	return nil
}}

var indexPatterns = []rewrite.Pattern{
	{Root: "affine.delinearize_index", Rewrite: lowerDelinearize},
	{Root: "affine.linearize_index", Rewrite: lowerLinearize},
}

// stridesOf builds the stride of each of count indices but the last.
func stridesOf(x expander, op *ir.Op, count int, overflow string) []*ir.Value {
	basis := iface.MixedOf(op, "static_basis", "dynamic_basis")
	basis = basis[len(basis)-count+1:]
	strides := make([]*ir.Value, len(basis))
	static, dynamic := int64(1), (*ir.Value)(nil)
	for i, size := range slices.Backward(basis) {
		switch {
		case size.Value == nil:
			static *= size.Number
		case dynamic == nil:
			dynamic = size.Value
		default:
			dynamic = flagged(x.op("muli", dynamic, size.Value), overflow)
		}
		if strides[i] = dynamic; dynamic == nil {
			strides[i] = arith.Index(x.Builder, static)
		} else if static != 1 {
			strides[i] = flagged(x.op("muli", dynamic, arith.Index(x.Builder, static)), overflow)
		}
	}
	return strides
}

func lowerDelinearize(rw *rewrite.Rewriter, op *ir.Op) bool {
	b, x, linear := &rw.Builder, expander{Builder: &rw.Builder}, op.Operand(0)
	if len(op.Results()) == 1 {
		return rw.Replace(op, linear)
	}
	strides := stridesOf(x, op, len(op.Results()), "nsw,nuw")
	zero := arith.Index(b, 0)
	indices := ir.List(x.op("floordivsi", linear, strides[0]))
	for i, stride := range strides {
		rest := x.op("remsi", linear, stride)
		index := arith.Select(b, arith.Compare(b, "slt", rest, zero), flagged(x.op("addi", rest, stride), "nsw"), rest)
		if i+1 < len(strides) {
			index = x.op("divsi", index, strides[i+1])
		}
		indices = append(indices, index)
	}
	return rw.Replace(op, indices...)
}

// lowerLinearize adds up first the terms that could be hoisted furthest.
func lowerLinearize(rw *rewrite.Rewriter, op *ir.Op) bool {
	x, indices := expander{Builder: &rw.Builder}, op.Group("multi_index")
	if len(indices) == 0 {
		return rw.Replace(op, arith.Index(x.Builder, 0))
	}
	overflow := "nsw"
	if op.Attr("disjoint").Bool() {
		overflow = "nsw,nuw"
	}
	type term struct {
		value *ir.Value
		loops int
	}
	terms := ir.Each(indices, func(v *ir.Value) term { return term{v, loopsWithout(op, v)} })
	for i, stride := range stridesOf(x, op, len(indices), overflow) {
		terms[i].value = flagged(x.op("muli", indices[i], stride), "nsw")
	}
	slices.SortStableFunc(terms, func(a, b term) int { return b.loops - a.loops })
	sum := terms[0].value
	for _, next := range terms[1:] {
		sum = flagged(x.op("addi", sum, next.value), "nsw")
	}
	return rw.Replace(op, sum)
}

// loopsWithout counts the loops around op that v is defined outside of.
func loopsWithout(op *ir.Op, v *ir.Value) (count int) {
	for op = op.Parent(); op != nil && !op.Contains(v.Block().Parent()); op = op.Parent() {
		if op.Def.HasTag("LoopLikeOpInterface") {
			count++
		}
	}
	return count
}
