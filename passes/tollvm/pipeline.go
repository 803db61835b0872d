package tollvm

import (
	"fmt"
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

// NVVMPipeline is gpu-lower-to-nvvm-pipeline, less the lowering of the nvgpu
// dialect. It stops as unsupported where a gpu.module is to be compiled.
var NVVMPipeline = passes.Def{Name: "gpu-lower-to-nvvm-pipeline", Recipe: func() passes.Recipe { return &nvvmPipeline{} }}

type nvvmPipeline struct {
	chip, features, format, triple, ptxas string
	indexWidth, level                     int64
	bareHost, bareKernels                 bool
}

func (p *nvvmPipeline) Options(o *passes.Options) {
	o.Ignore("allow-pattern-rollback")
	o.String(&p.chip, "cubin-chip", "sm_50")
	o.String(&p.features, "cubin-features", "+ptx60")
	o.String(&p.format, "cubin-format", "fatbin")
	o.String(&p.triple, "cubin-triple", "nvptx64-nvidia-cuda")
	o.Bool(&p.bareHost, "host-bare-ptr-calling-convention", false)
	o.Int(&p.indexWidth, "index-bitwidth", 64)
	o.Bool(&p.bareKernels, "kernel-bare-ptr-calling-convention", false)
	o.Int(&p.level, "opt-level", 2)
	o.String(&p.ptxas, "ptxas-cmd-options", "")
}

func (p *nvvmPipeline) Pipeline() string {
	return fmt.Sprintf("gpu-kernel-outlining,convert-vector-to-scf,convert-scf-to-cf,convert-nvvm-to-llvm,convert-func-to-llvm,expand-strided-metadata,"+
		"nvvm-attach-target{O=%d chip=%q features=%q ptxas-cmd-options=%q triple=%q},lower-affine,convert-arith-to-llvm,"+
		"convert-index-to-llvm{index-bitwidth=%[6]d},canonicalize,cse,"+
		"gpu.module(convert-gpu-to-nvvm{index-bitwidth=%[6]d use-bare-ptr-memref-call-conv=%[7]t},canonicalize,cse,reconcile-unrealized-casts),"+
		"gpu-to-llvm{use-bare-pointers-for-kernels=%[7]t use-bare-pointers-for-host=%t},gpu-module-to-binary{format=%q},"+
		"convert-math-to-llvm,canonicalize,cse,reconcile-unrealized-casts",
		p.level, p.chip, p.features, p.ptxas, p.triple, p.indexWidth, p.bareKernels, p.bareHost, p.format)
}
