// Package all is the reference interpreter with every dialect that it knows.
package all

import (
	"strings"
	"sync"

	_ "mlirplay/core/dialect" // the interpreter asks ops for their branches and loops
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/affine"
	"mlirplay/interp/arith"
	"mlirplay/interp/bufferization"
	"mlirplay/interp/builtin"
	"mlirplay/interp/cf"
	"mlirplay/interp/complex"
	"mlirplay/interp/function"
	"mlirplay/interp/gpu"
	"mlirplay/interp/index"
	"mlirplay/interp/linalg"
	"mlirplay/interp/llvm"
	"mlirplay/interp/math"
	"mlirplay/interp/memref"
	"mlirplay/interp/mlprogram"
	"mlirplay/interp/nvvm"
	"mlirplay/interp/runner"
	"mlirplay/interp/scf"
	"mlirplay/interp/tensor"
	"mlirplay/interp/tosa"
	"mlirplay/interp/ub"
	"mlirplay/interp/vector"
)

// dialects builds each table of rules on first use.
var dialects = [...]struct {
	name  string
	build func() interp.Rules
	once  sync.Once
	rules interp.Rules
}{
	{name: "affine", build: affine.Rules},
	{name: "arith", build: arith.Rules},
	{name: "bufferization", build: bufferization.Rules},
	{name: "builtin", build: builtin.Rules},
	{name: "cf", build: cf.Rules},
	{name: "complex", build: complex.Rules},
	{name: "func", build: function.Rules},
	{name: "gpu", build: gpu.Rules},
	{name: "index", build: index.Rules},
	{name: "linalg", build: linalg.Rules},
	{name: "llvm", build: llvm.Rules},
	{name: "math", build: math.Rules},
	{name: "memref", build: memref.Rules},
	{name: "ml_program", build: mlprogram.Rules},
	{name: "nvvm", build: nvvm.Rules},
	{name: "scf", build: scf.Rules},
	{name: "tensor", build: tensor.Rules},
	{name: "tosa", build: tosa.Rules},
	{name: "ub", build: ub.Rules},
	{name: "vector", build: vector.Rules},
}

func rule(opName string) interp.Rule {
	dialect, name, _ := strings.Cut(opName, ".")
	for i := range dialects {
		if d := &dialects[i]; d.name == dialect {
			d.once.Do(func() { d.rules = d.build() })
			return gpu.Sharing(opName, d.rules[name])
		}
	}
	return nil
}

// CanRun reports whether the interpreter knows an op.
func CanRun(opName string) bool { return rule(opName) != nil }

// Run runs a function of a module that has passed verification, and leaves the
// module as it is. An error is a *diag.Error.
func Run(module *ir.Op, options interp.Options) (interp.Result, error) {
	return Language().Run(module, options)
}

// Language returns all the rules and library functions, for another engine to build on.
func Language() *interp.Language {
	return &interp.Language{Rule: rule, External: runner.Lookup, Startup: llvm.Constructors, Shutdown: llvm.Destructors}
}
