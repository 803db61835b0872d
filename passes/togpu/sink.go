package togpu

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Sink is gpu-launch-sink-index-computations. It copies cheap ops into each
// launch, where that saves the kernel an argument and costs it none.
var Sink = passes.Def{Name: "gpu-launch-sink-index-computations", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	for _, launch := range launches(root) {
		sinkInto(rw, launch)
	}
	return nil
}}

func sinkInto(rw *rewrite.Rewriter, launch *ir.Op) {
	used, passed := captured(launch), map[*ir.Value]bool{}
	for _, v := range used {
		passed[v] = true
	}
	var m ir.Mapping
	judged := map[*ir.Value]bool{}
	var sink func(v *ir.Value) bool
	sink = func(v *ir.Value) bool {
		if op := v.Op(); !judged[v] && op != nil && (op.Has(ir.ConstantLike) || rewrite.Selects("memref.dim arith.select arith.cmpi", op.Def)) {
			judged[v] = true
			if !slices.ContainsFunc(op.Operands(), func(operand *ir.Value) bool { return !sink(operand) && !passed[operand] }) {
				rw.Clone(op, &m)
			}
		}
		return m.Value(v) != v
	}
	rw.Point = ir.StartOf(launch.Body())
	for _, v := range used {
		sink(v)
	}
	for op := range launch.PreOrder() {
		for i, v := range op.Operands() {
			if op != launch && m.Value(v) != v {
				rw.SetOperand(op, i, m.Value(v))
			}
		}
	}
}
