// Package intrange owns the analysis of integer ranges, and the passes that rest on it.
package intrange

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/dataflow"
)

// Optimize replaces the integers that can have only one value, and remainders that change nothing.
var Optimize = passes.Def{Name: "int-range-optimizations", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	s := dataflow.Solve(root, domain{})
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(
		rewrite.On("", "MaterializeKnownIntegers", func(rw *rewrite.Rewriter, op *ir.Op) bool { return materialize(rw, s, op) }),
		rewrite.On("arith.remsi arith.remui", "DropRemainder", func(rw *rewrite.Rewriter, op *ir.Op) bool {
			dividend, known := s.Of(op.Operand(0)).(bounds)
			divisor := op.Operand(1).Constant()
			return known && divisor.Kind() == ir.IntegerAttr && dividend.isNonNegative() && dividend.signed.high.Cmp(divisor.Int(), true) < 0 &&
				rw.Replace(op, op.Operand(0))
		}),
	)})
	return nil
}}

func materialize(rw *rewrite.Rewriter, s *dataflow.Solution, op *ir.Op) (changed bool) {
	if op.Has(ir.ConstantLike) {
		return false
	}
	values := slices.Clone(op.Results())
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			values = append(values, block.Args()...)
		}
	}
	for _, v := range values {
		value := s.Constant(v)
		if value == nil || !v.IsUsed() || !v.Type().Elem().IsSignless() && v.Type().Elem() != ir.Index {
			continue
		}
		rw.At(op)
		if v.IsArg() {
			rw.Point = ir.StartOf(v.Block())
		}
		constant := dataflow.Known{Value: value, Dialect: op.Def.Dialect}.Build(&rw.Builder, v.Type())
		if constant == nil {
			constant = arith.Constant(&rw.Builder, value)
		}
		s.Alias(constant, v)
		rw.ReplaceUses(v, constant)
		changed = true
	}
	if changed && op.IsDead() {
		rw.Erase(op)
	}
	return changed
}

// Unsigned replaces signed ops whose operands and results are never negative by unsigned ones.
var Unsigned = passes.Def{Name: "arith-unsigned-when-equivalent", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	s := dataflow.Solve(root, domain{})
	mayBeNegative := func(v *ir.Value) bool {
		b, known := s.Of(v).(bounds)
		return !known || !b.isNonNegative()
	}
	for op := range root.PostOrder() {
		predicate, isSigned := strings.CutPrefix(op.Enum("predicate"), "s")
		switch name := unsignedOps[op.Name()]; {
		case name == "" && !op.Is("arith.cmpi") || slices.ContainsFunc(op.Operands(), mayBeNegative):
		case name != "":
			fresh := rw.At(op).Op(name, ir.List(op.Type()), op.Operands(), op.Attrs()...)
			s.Alias(fresh.Result(), op.Result())
			rw.ReplaceOp(op, fresh)
		case isSigned:
			rw.Modified(op.SetEnum("predicate", "u"+predicate))
		}
	}
	return nil
}}

var unsignedOps = map[string]string{
	"arith.divsi": "arith.divui", "arith.ceildivsi": "arith.ceildivui", "arith.floordivsi": "arith.divui", "arith.remsi": "arith.remui",
	"arith.minsi": "arith.minui", "arith.maxsi": "arith.maxui", "arith.extsi": "arith.extui",
}
