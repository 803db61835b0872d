// Package tosaopt owns the passes that go from TOSA to TOSA.
package tosaopt

import (
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	InferShapes = passes.Def{Name: "tosa-infer-shapes", Anchor: "func.func", Run: inferShapes}
	Fold        = passes.Def{Name: "tosa-layerwise-constant-fold", Anchor: "func.func", New: func() passes.Pass { return &constantFold{} }}
	Decompose   = passes.Def{Name: "tosa-optional-decompositions", Anchor: "func.func", Run: func(rw *rewrite.Rewriter, op *ir.Op) error {
		rw.Apply(op, rewrite.On("tosa.transpose_conv2d", "DecomposeTransposeConv", decomposeTransposeConv),
			rewrite.On("tosa.depthwise_conv2d", "DepthwiseToMul", depthwiseToMul))
		return nil
	}}
	// MakeBroadcastable only folds: operands whose ranks differ no longer pass the verifier.
	MakeBroadcastable = passes.Def{Name: "tosa-make-broadcastable", Anchor: "func.func", Run: func(rw *rewrite.Rewriter, op *ir.Op) error {
		rw.Apply(op)
		return nil
	}}
)
