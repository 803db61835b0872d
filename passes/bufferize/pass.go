// Package bufferize owns one-shot bufferization, which gives every tensor a buffer.
//
// It works in three steps. The analysis decides, for each tensor operand,
// whether the op may use that tensor's buffer in place. A copy is then put in
// front of each operand for which it may not. Last, each op is rewritten to
// work on buffers. All that the steps know of an op is its model.
package bufferize

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/bufferization"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	OneShot      = passes.Def{Name: "one-shot-bufferize", Anchor: "builtin.module", New: func() passes.Pass { return &options{} }}
	EmptyToAlloc = passes.Def{Name: "empty-tensor-to-alloc-tensor", Run: emptyToAlloc}
)

const (
	identityLayout = "identity-layout-map"
	inferLayout    = "infer-layout-map"
	dynamicLayout  = "fully-dynamic-layout-map"
)

type options struct {
	allocsFromLoops, unknownOps, functionBoundaries bool
	checkParallel, copyBeforeWrite, analysisOnly    bool
	encodedSpaces                                   bool
	alignment                                       int64
	heuristic, boundaryLayout, unknownLayout        string
	dialects, unanalysed                            []string
}

func (o *options) Options(set *passes.Options) {
	const layouts = inferLayout + " " + identityLayout + " " + dynamicLayout
	set.Bool(&o.allocsFromLoops, "allow-return-allocs-from-loops", false)
	set.Bool(&o.unknownOps, "allow-unknown-ops", false)
	set.Enum(&o.heuristic, "analysis-heuristic", "bottom-up", "bottom-up top-down bottom-up-from-terminators")
	set.Uint(&o.alignment, "buffer-alignment", 64)
	set.Bool(&o.functionBoundaries, "bufferize-function-boundaries", false)
	set.Bool(&o.checkParallel, "check-parallel-regions", true)
	set.Bool(&o.copyBeforeWrite, "copy-before-write", false)
	set.Strings(&o.dialects, "dialect-filter")
	set.Enum(&o.boundaryLayout, "function-boundary-type-conversion", inferLayout, layouts)
	set.Strings(&o.unanalysed, "no-analysis-func-filter")
	set.Bool(&o.analysisOnly, "test-analysis-only", false)
	set.Enum(&o.unknownLayout, "unknown-type-conversion", dynamicLayout, layouts)
	set.Bool(&o.encodedSpaces, "use-encoding-for-memory-space", false)
}

func (o *options) Run(rw *rewrite.Rewriter, module *ir.Op) (err error) {
	defer diag.Catch(&err)
	switch {
	case o.unknownLayout == inferLayout:
		return module.Errorf("cannot be bufferized with 'unknown-type-conversion=%s'", inferLayout)
	case o.copyBeforeWrite && o.analysisOnly:
		return module.Errorf("cannot be analysed with 'copy-before-write', which skips the analysis")
	case !o.functionBoundaries && len(o.unanalysed) > 0:
		return module.Errorf("needs 'bufferize-function-boundaries' for 'no-analysis-func-filter'")
	}
	s := newState(o, rw, module)
	units := s.units()
	for _, unit := range units {
		if !s.skipsAnalysis(unit) {
			s.analyze(unit)
		}
	}
	if o.analysisOnly {
		s.annotate()
		return nil
	}
	for _, unit := range units {
		s.insertCopies(unit)
	}
	for _, unit := range units {
		s.rewrite(unit)
	}
	if o.functionBoundaries {
		s.finishModule()
	}
	return nil
}

// units returns the ops that are analysed and rewritten one at a time.
func (s *state) units() []*ir.Op {
	if s.functionBoundaries {
		return s.calleesFirst()
	}
	return ir.List(s.module)
}

func (o *options) skipsAnalysis(unit *ir.Op) bool {
	return o.copyBeforeWrite || slices.Contains(o.unanalysed, unit.SymbolName())
}

func emptyToAlloc(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.Apply(op, rewrite.On("tensor.empty", "EmptyToAllocTensor", func(rw *rewrite.Rewriter, op *ir.Op) bool {
		return rw.Replace(op, bufferization.AllocTensor(&rw.Builder, op.Type(), op.Operands(), nil))
	}))
	return nil
}
