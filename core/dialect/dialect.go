// Package dialect installs every dialect: the op table, and the packages below
// this one, which add what a table cannot say. Import it for that effect.
package dialect

import (
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/builtin"
	"mlirplay/core/dialect/cf"
	"mlirplay/core/dialect/dlti"
	"mlirplay/core/dialect/function"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/dialect/nvvm"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Installing only records the dialects' names. Each is defined on first use.
func init() { ods.Install(define) }

func define(d *ir.Dialect) {
	switch d.Name {
	case "arith":
		arith.Define(d)
	case "builtin":
		builtin.Define(d)
	case "cf":
		cf.Define(d)
	case "dlti":
		dlti.Define(d)
	case "func":
		function.Define(d)
	case "gpu":
		gpu.Define(d)
	case "llvm":
		llvm.Define(d)
	case "nvvm":
		nvvm.Define(d)
	}
}
