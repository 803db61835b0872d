package tollvm

import (
	"strconv"

	"mlirplay/passes"
)

// Pipeline is test-lower-to-llvm, with which MLIR's tests and many reports lower buffers and vectors.
var Pipeline = passes.Def{Name: "test-lower-to-llvm", Recipe: func() passes.Recipe { return &stockPipeline{} }}

type stockPipeline struct{ reassociate bool }

func (p *stockPipeline) Options(o *passes.Options) {
	o.Bool(&p.reassociate, "reassociate-fp-reductions", false)
}

func (p *stockPipeline) Pipeline() string {
	return "func.func(convert-vector-to-scf),func.func(convert-linalg-to-loops),lower-affine,convert-scf-to-cf,canonicalize,cse," +
		"convert-vector-to-llvm{reassociate-fp-reductions=" + strconv.FormatBool(p.reassociate) + "},func.func(convert-math-to-llvm)," +
		"expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-func-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm," +
		"convert-index-to-llvm,convert-ub-to-llvm,reconcile-unrealized-casts"
}
