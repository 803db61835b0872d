package cleanup

import (
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// ReconcileCasts removes the unrealized casts that cancel out or are unused.
var ReconcileCasts = passes.Def{Name: "reconcile-unrealized-casts", Run: func(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.EachPart(op, reconcileCasts)
	return nil
}}

func reconcileCasts(rw *rewrite.Rewriter, root *ir.Op) {
	var casts []*ir.Op
	for op := range root.PostOrder() {
		if op.Is(rewrite.CastName) {
			casts = append(casts, op)
		}
	}
	rw.ReconcileCasts(casts)
}
