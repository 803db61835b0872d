// Package tospirv owns the conversions to the spirv dialect. They convert only
// what the target environment allows, and leave the rest, with casts around it.
package tospirv

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Tensor is convert-tensor-to-spirv, which takes arithmetic and functions along.
// It is fragile, since a call may be converted when its callee cannot be.
var Tensor = passes.Def{Name: "convert-tensor-to-spirv", Fragile: true, New: func() passes.Pass {
	return &pass{rules: slices.Concat(arithRules, funcRules, tensorRules)}
}}

// A rule converts the ops that root selects, or returns false having built nothing.
type rule struct {
	root  string
	lower func(e emitter, op *ir.Op, in []*ir.Value) bool
}

// emitter is what a rule builds with.
type emitter struct {
	*rewrite.Rewriter
	*converter
}

type pass struct {
	rules                       []rule
	emulateNarrow, emulateFloat bool
}

func (p *pass) Options(o *passes.Options) {
	o.Bool(&p.emulateNarrow, "emulate-lt-32-bit-scalar-types", true)
	o.Bool(&p.emulateFloat, "emulate-unsupported-float-types", true)
}

func (p *pass) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	c := &converter{target: targetOf(root), emulateNarrow: p.emulateNarrow, emulateFloat: p.emulateFloat}
	patterns := ir.Each(p.rules, func(r rule) rewrite.Pattern {
		return rewrite.Lower(r.root, func(rw *rewrite.Rewriter, op *ir.Op, in rewrite.Operands) bool {
			return r.lower(emitter{rw, c}, op, in.All())
		})
	})
	return rw.Convert(root, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(patterns...), Legal: "spirv",
		Types: &rewrite.TypeConverter{Convert: c.convert, KeepCasts: true},
	})
}
