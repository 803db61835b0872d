// Package dialect installs every dialect: the op table, and the packages below
// this one, which add what a table cannot say. Import it for that effect.
package dialect

import (
	"mlirplay/core/dialect/acc"
	"mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/amdgpu"
	"mlirplay/core/dialect/amx"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/armsme"
	"mlirplay/core/dialect/async"
	"mlirplay/core/dialect/bufferization"
	"mlirplay/core/dialect/builtin"
	"mlirplay/core/dialect/cf"
	"mlirplay/core/dialect/complex"
	"mlirplay/core/dialect/dlti"
	"mlirplay/core/dialect/emitc"
	"mlirplay/core/dialect/function"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/dialect/index"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/dialect/math"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/mlprogram"
	"mlirplay/core/dialect/nvvm"
	"mlirplay/core/dialect/omp"
	"mlirplay/core/dialect/pdl"
	"mlirplay/core/dialect/ptr"
	"mlirplay/core/dialect/quant"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/dialect/shape"
	"mlirplay/core/dialect/shard"
	"mlirplay/core/dialect/sparse"
	"mlirplay/core/dialect/spirv"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/dialect/tosa"
	"mlirplay/core/dialect/transform"
	"mlirplay/core/dialect/ub"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/dialect/xegpu"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Installing only records the dialects' names. Each is defined on first use.
func init() { ods.Install(define) }

func define(d *ir.Dialect) {
	switch d.Name {
	case "acc":
		acc.Define(d)
	case "affine":
		affine.Define(d)
	case "amdgpu":
		amdgpu.Define(d)
	case "amx":
		amx.Define(d)
	case "arith":
		arith.Define(d)
	case "arm_sme":
		armsme.Define(d)
	case "async":
		async.Define(d)
	case "bufferization":
		bufferization.Define(d)
	case "builtin":
		builtin.Define(d)
	case "cf":
		cf.Define(d)
	case "complex":
		complex.Define(d)
	case "dlti":
		dlti.Define(d)
	case "emitc":
		emitc.Define(d)
	case "func":
		function.Define(d)
	case "gpu":
		gpu.Define(d)
	case "index":
		index.Define(d)
	case "linalg":
		linalg.Define(d)
	case "llvm":
		llvm.Define(d)
	case "math":
		math.Define(d)
	case "memref":
		memref.Define(d)
	case "ml_program":
		mlprogram.Define(d)
	case "nvvm":
		nvvm.Define(d)
	case "omp":
		omp.Define(d)
	case "pdl":
		pdl.Define(d)
	case "pdl_interp":
		pdl.DefineInterp(d)
	case "ptr":
		ptr.Define(d)
	case "quant":
		quant.Define(d)
	case "scf":
		scf.Define(d)
	case "shape":
		shape.Define(d)
	case "shard":
		shard.Define(d)
	case "sparse_tensor":
		sparse.Define(d)
	case "spirv":
		spirv.Define(d)
	case "tensor":
		tensor.Define(d)
	case "tosa":
		tosa.Define(d)
	case "transform":
		transform.Define(d)
	case "ub":
		ub.Define(d)
	case "vector":
		vector.Define(d)
	case "xegpu":
		xegpu.Define(d)
	}
}
