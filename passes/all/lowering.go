package all

import "slices"

// The stock lowering, as pipeline text for builtin.module. The steps do nothing to IR that is past them.
var (
	// ToBuffers leaves linalg ops on memrefs.
	ToBuffers = []string{
		"func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor)",
		"convert-elementwise-to-linalg", "convert-tensor-to-linalg", "func.func(lower-vector-mask)",
		"one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}", "convert-bufferization-to-memref",
	}
	// BuffersToLLVM goes on from there to the llvm dialect.
	BuffersToLLVM = []string{
		"convert-linalg-to-loops", "scf-forall-to-for", "func.func(lower-vector-multi-reduction)", "convert-vector-to-scf",
		"expand-realloc", "expand-strided-metadata", "affine-expand-index-ops", "lower-affine", "convert-scf-to-cf",
		"convert-complex-to-standard", "arith-expand{include-f4e2m1 include-f8e8m0}", "convert-vector-to-llvm", "convert-math-to-llvm",
		"convert-math-to-libm", "convert-to-llvm", "reconcile-unrealized-casts",
	}
)

// ToLLVM returns the steps that take any program for a CPU to the llvm dialect.
func ToLLVM() []string { return slices.Concat(ToBuffers, BuffersToLLVM) }
