// Package inline owns the inliner. It goes through the call graph from the
// callees up, and canonicalises each function before it is inlined.
package inline

import (
	"math"
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is the inliner.
var Pass = passes.Def{Name: "inline", New: func() passes.Pass { return &options{} }}

type options struct {
	pipeline                 string
	maxIterations, threshold int64
}

func (o *options) Options(set *passes.Options) {
	set.String(&o.pipeline, "default-pipeline", "canonicalize")
	set.Uint(&o.maxIterations, "max-iterations", 4)
	set.Uint(&o.threshold, "inlining-threshold", math.MaxUint32)
}

type inliner struct {
	*options
	*rewrite.Rewriter
	root    *ir.Op
	symbols ir.Symbols
	uses    map[*ir.Op]int // how often each function is named
}

func (o *options) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	if !root.Has(ir.SymbolTable) {
		return root.Errorf("is not a symbol table, which this pass needs")
	}
	if o.pipeline != "" && o.pipeline != "canonicalize" {
		return diag.New(diag.Unsupported, 0, "mlirplay's 'inline' runs only 'canonicalize' or nothing as its 'default-pipeline'")
	}
	in := &inliner{options: o, Rewriter: rw, root: root, uses: map[*ir.Op]int{}}
	var functions []*ir.Op
	for op := range root.PreOrder() {
		if op.Has(ir.FunctionLike) && op.Body() != nil {
			functions = append(functions, op)
		}
	}
	in.count(root, 1)
	for _, group := range components(functions, in.callees) {
		in.process(group)
	}
	for _, f := range slices.Backward(functions) {
		if f.Block() != nil && in.isDead(f) {
			in.count(f, -1)
			rw.Erase(f)
		}
	}
	return nil
}

// count adds delta for each reference to a symbol within root.
func (in *inliner) count(root *ir.Op, delta int) {
	for op := range root.PreOrder() {
		iface.EachSymbolRef(op, func(ref *ir.Attr) { in.uses[in.symbols.Resolve(op, ref)] += delta })
	}
}

func (in *inliner) isDead(f *ir.Op) bool {
	return !f.IsPublic() && in.uses[f] == 0
}

// callee returns the function with a body that op calls, or nil.
func (in *inliner) callee(op *ir.Op) *ir.Op {
	describe := iface.CallHook.Of(op)
	if describe == nil || op.Has(ir.Terminator) || describe(op).Callee == nil {
		return nil
	}
	if f := in.symbols.Resolve(op, describe(op).Callee); f != nil && f.Has(ir.FunctionLike) && f.Body() != nil && in.root.Contains(f) {
		return f
	}
	return nil
}

func (in *inliner) calls(f *ir.Op) []*ir.Op {
	return slices.DeleteFunc(slices.Collect(f.PreOrder()), func(op *ir.Op) bool { return in.callee(op) == nil })
}

func (in *inliner) callees(f *ir.Op) []*ir.Op { return ir.Each(in.calls(f), in.callee) }

// process works on functions that call each other.
func (in *inliner) process(group []*ir.Op) {
	for range max(1, in.maxIterations) {
		changed := false
		for _, f := range group {
			if in.pipeline != "" {
				in.count(f, -1)
				in.Greedy(f, rewrite.Greedy{Canonical: true, TopDown: true, Regions: rewrite.Normal})
				in.count(f, 1)
			}
		}
		for _, f := range group {
			for _, call := range in.calls(f) {
				if callee := in.callee(call); callee != f && !slices.Contains(in.callees(callee), callee) && in.isWorthIt(f, callee) && canInline(call, callee) {
					in.inline(call, callee)
					changed = true
				}
			}
		}
		if !changed {
			return
		}
	}
}

// isWorthIt compares the sizes of two functions with the threshold, which is a percentage.
func (in *inliner) isWorthIt(caller, callee *ir.Op) bool {
	if in.threshold == math.MaxUint32 {
		return true
	}
	size := func(f *ir.Op) int64 { return int64(len(slices.Collect(f.PreOrder())) - 1) }
	return in.threshold > 0 && 100*size(callee)/size(caller) <= in.threshold
}
