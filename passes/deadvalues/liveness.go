package deadvalues

import (
	"slices"

	"mlirplay/core/dialect/function"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes/dataflow"
)

// liveness finds the values and ops that an effect or a visible result depends on.
type liveness struct {
	*dataflow.Solution

	live map[*ir.Value]bool
	kept map[*ir.Op]bool
	// passed lists the uses that only pass a value on to each argument or result.
	passed map[*ir.Value][]*ir.Use
	// onward lists where each such use leads.
	onward map[*ir.Use][]*ir.Value
	// results stand for those of each function that can change.
	results map[*ir.Op][]*ir.Value
	work    []*ir.Value
}

func analyze(root *ir.Op) *liveness {
	l := &liveness{Solution: dataflow.Solve(root, dataflow.Constants{}), live: map[*ir.Value]bool{}, kept: map[*ir.Op]bool{root: true},
		passed: map[*ir.Value][]*ir.Use{}, onward: map[*ir.Use][]*ir.Value{}, results: map[*ir.Op][]*ir.Value{}}
	for op := range root.PreOrder() {
		l.link(op)
	}
	for op := range root.PreOrder() {
		if op != root && l.Reaches(op.Block()) && isRoot(op) {
			l.keep(op)
		}
	}
	for len(l.work) > 0 {
		v := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		if op := v.Op(); op != nil && root.Contains(op) {
			l.keep(op)
			if results := l.results[l.Callee[op]]; len(results) > 0 {
				l.need(results[v.Index()])
			}
		}
		for _, use := range l.passed[v] {
			if l.Reaches(use.Op().Block()) {
				l.need(use.Value())
			}
		}
	}
	return l
}

func isRoot(op *ir.Op) bool {
	if op.Has(ir.Terminator) {
		return op.Parent().Has(ir.FunctionLike)
	}
	for range op.Effects() {
		return true
	}
	return op.Has(ir.Symbol)
}

// canChange reports whether op is a function whose signature only its calls rely on.
func (l *liveness) canChange(op *ir.Op) bool {
	return op.Is("func.func") && op.Body() != nil && l.AreAllOf(op) &&
		!slices.ContainsFunc(l.Callers[op], func(call *ir.Op) bool { return !call.Is("func.call") })
}

// connect records that the operands of op from first on become the values to.
func (l *liveness) connect(op *ir.Op, first int, to []*ir.Value) {
	for i, v := range to {
		use := op.Use(first + i)
		l.passed[v], l.onward[use] = append(l.passed[v], use), append(l.onward[use], v)
	}
}

func (l *liveness) link(op *ir.Op) {
	for _, jump := range iface.Jumps(op) {
		l.connect(jump.From, len(jump.From.Operands())-len(jump.Operands), jump.Inputs[:len(jump.Operands)])
	}
	for i, block := range op.Successors() {
		if edge := (rewrite.Edge{From: op, Successor: i}); edge.IsKnown() {
			first, _ := ir.BranchHook.Of(op).Span(op, i)
			l.connect(op, first, block.Args()[edge.Produced():])
		}
	}
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			if !allEdgesPass(block) {
				for _, arg := range block.Args() {
					l.need(arg)
				}
			}
		}
	}
	if !l.canChange(op) {
		return
	}
	// Every call has the same results, so they live and die together, through a stand-in.
	_, types := iface.Signature(op)
	results := ir.Each(types, ir.Placeholder)
	l.results[op] = results
	for _, call := range l.Callers[op] {
		l.connect(call, 0, op.Body().Args())
	}
	for _, exit := range function.Returns(op) {
		l.connect(exit, 0, results)
	}
}

func allEdgesPass(block *ir.Block) bool {
	return len(block.Args()) == 0 || !slices.ContainsFunc(rewrite.Edges(block), func(e rewrite.Edge) bool { return !e.IsKnown() || e.Produced() > 0 })
}

func (l *liveness) need(v *ir.Value) {
	if !l.live[v] {
		l.live[v], l.work = true, append(l.work, v)
	}
}

// keep makes an op stay, with what decides whether and how it runs.
func (l *liveness) keep(op *ir.Op) {
	if l.kept[op] {
		return
	}
	l.kept[op] = true
	for i, v := range op.Operands() {
		if l.onward[op.Use(i)] == nil {
			l.need(v)
		}
	}
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			if last := block.Last(); last != nil && last.Has(ir.Terminator) && (l.Reaches(block) || !op.Has(ir.FunctionLike)) {
				l.keep(last)
			}
		}
	}
	l.keep(op.Parent())
}
