// Package passes owns the pass manager: what a pass is, the text of pipelines
// and options, mlir-opt's command line, and running a pipeline.
//
// The passes themselves are in the packages below this one. Package all lists them.
package passes

import (
	"iter"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Def describes a pass or a named pipeline. It has one of Run, New and Recipe.
type Def struct {
	Name string
	// Anchor is the op that the pass runs on, or an interface which that op must
	// have, such as "FunctionOpInterface". If it is empty, any op will do.
	Anchor string
	// Fragile is set if the pass, like MLIR's, turns some valid input into
	// invalid IR. That is then the pipeline's fault, and no bug of ours.
	Fragile bool
	// Survey, if set, looks at the op whose children the pass is about to run on,
	// since Run may see only one of them. done is called afterwards.
	Survey func(parent *ir.Op) (done func())

	// Run is a pass without options.
	Run func(rw *rewrite.Rewriter, op *ir.Op) error
	// New returns a pass with options.
	New func() Pass
	// Recipe returns a named pipeline.
	Recipe func() Recipe
}

// Pass is a record of options that can run. Run may be called for several ops
// at once, so it must not change the record.
type Pass interface {
	Options(o *Options)
	Run(rw *rewrite.Rewriter, op *ir.Op) error
}

// Recipe is a record of options that stands for other passes.
type Recipe interface {
	Options(o *Options)
	// Pipeline returns text such as "func.func(cse),canonicalize".
	Pipeline() string
}

// Checker is a Pass or Recipe whose options have rules beyond their types.
type Checker interface {
	// Check runs once the options are set. An Unsupported error is kept until a
	// run reaches the pass; any other makes the pipeline invalid.
	Check() error
}

// Registry is a table of passes. Every other pass of MLIR's is known by name,
// and is unsupported.
type Registry []*Def

// Lookup returns the pass or pipeline that we have under a name, or nil.
func (r Registry) Lookup(name string) *Def {
	for _, def := range r {
		if def.Name == name {
			return def
		}
	}
	return nil
}

// Knows reports whether name is a pass or pipeline, supported or not.
func (r Registry) Knows(name string) bool { return r.Lookup(name) != nil || upstreamPass(name) != nil }

// UpstreamNames lists all MLIR's passes and pipelines, in alphabetical order.
func UpstreamNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range upstreamLines() {
			if name, _ := cutWord(line); !yield(name) {
				return
			}
		}
	}
}
