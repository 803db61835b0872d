// Package inline owns the inliner. It goes through the call graph from the
// callees up, and canonicalises each function before it is inlined.
package inline

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/cf"
	"mlirplay/core/dialect/function"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is the inliner.
var Pass = passes.Def{Name: "inline", New: func() passes.Pass { return &options{} }}

type options struct {
	pipeline      string
	maxIterations int64
}

func (o *options) Options(set *passes.Options) {
	set.String(&o.pipeline, "default-pipeline", "canonicalize")
	set.Uint(&o.maxIterations, "max-iterations", 4)
}

type inliner struct {
	*options
	*rewrite.Rewriter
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
	in := &inliner{options: o, Rewriter: rw, uses: map[*ir.Op]int{}}
	var functions []*ir.Op
	for op := range root.PreOrder() {
		if in.isForeignCall(op) {
			return op.Report(diag.Unsupported, "can be inlined by MLIR, but not by mlirplay")
		}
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

// isForeignCall reports whether op calls a function that has a body, and one of
// the two does not keep to the func dialect.
func (in *inliner) isForeignCall(op *ir.Op) bool {
	if !op.Def.HasTag("CallOpInterface") || op.Attr("callee").Kind() != ir.SymbolRefAttr {
		return false
	}
	callee := in.symbols.Resolve(op, op.Attr("callee"))
	return callee != nil && callee.Has(ir.FunctionLike) && callee.Body() != nil &&
		(!op.Is("func.call") || callee.Region(0).Last().Last().Is("llvm.return"))
}

// count adds delta for each reference to a symbol within root.
func (in *inliner) count(root *ir.Op, delta int) {
	var visit func(*ir.Op, *ir.Attr)
	visit = func(op *ir.Op, attr *ir.Attr) {
		if attr.Kind() == ir.SymbolRefAttr {
			in.uses[in.symbols.Resolve(op, attr)] += delta
			return
		}
		for _, inner := range attr.Elems() {
			visit(op, inner)
		}
	}
	for op := range root.PreOrder() {
		for _, attr := range op.Props() {
			visit(op, attr)
		}
		visit(op, op.Discardable())
	}
}

func (in *inliner) isDead(f *ir.Op) bool {
	return f.Is("func.func") && !f.IsPublic() && in.uses[f] == 0
}

// callee returns the function with a body that op calls, or nil.
func (in *inliner) callee(op *ir.Op) *ir.Op {
	if op.Is("func.call") {
		if f := in.symbols.Resolve(op, op.Attr("callee")); f != nil && f.Body() != nil {
			return f
		}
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
				if callee := in.callee(call); callee != f && !slices.Contains(in.callees(callee), callee) && canInline(call, callee) {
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

// inlinable are the dialects whose ops mean the same in any function.
const inlinable = "affine arith bufferization cf complex func gpu index linalg llvm math memref ml_program quant scf shape tensor tosa ub vector"

func canInline(call, callee *ir.Op) bool {
	host := call.Parent()
	if call.Attr("no_inline") != nil || callee.Attr("no_inline") != nil || !rewrite.Selects(inlinable, host.Def) ||
		!callee.Region(0).HasOneBlock() && !host.Has(ir.FunctionLike) && !host.Is("scf.execute_region") {
		return false
	}
	for op := range callee.PreOrder() {
		// Below the top of a function, an argument may no longer be an affine symbol.
		if !rewrite.Selects(inlinable, op.Def) || !host.Has(ir.AffineScope) && rewrite.Selects("affine", op.Def) && !op.Is("affine.apply") {
			return false
		}
	}
	return true
}

func (in *inliner) inline(call, callee *ir.Op) {
	in.count(call, -1)
	for op := range callee.Children() {
		in.count(op, 1)
	}
	body := callee.Clone(nil)
	entry, exits := body.Body(), function.Returns(body)
	in.At(call)
	if body.Region(0).HasOneBlock() && len(exits) == 1 {
		in.ReplaceWithBlock(call, entry, call.Operands()...)
		return
	}
	block := call.Block()
	rest := in.SplitBlock(ir.After(call))
	for _, exit := range exits {
		cf.Br(in.At(exit), rest, exit.Operands()...)
		in.Erase(exit)
	}
	in.InlineRegion(body.Region(0), block.Region(), rest)
	args := slices.Clone(call.Operands())
	in.Replace(call, ir.Each(call.Results(), func(result *ir.Value) *ir.Value { return rest.AddArg(result.Type(), call.Loc) })...)
	in.MergeBlocks(entry, block, args...)
}
