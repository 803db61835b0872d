package llvmir

import (
	"fmt"
	"slices"
	"strconv"

	"mlirplay/core/dialect/cf"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// body writes the blocks that can run. Their arguments become phis.
func (w *writer) body(region *ir.Region) {
	for _, block := range region.ReversePostOrder() {
		w.labels[block] = ""
	}
	blocks := slices.DeleteFunc(slices.Collect(region.Blocks()), func(block *ir.Block) bool {
		_, reachable := w.labels[block]
		return !reachable
	})
	for i, block := range blocks {
		w.labels[block] = "bb" + strconv.Itoa(i)
	}
	for _, block := range blocks {
		w.printf("%s:\n", w.labels[block])
		if !block.IsEntry() {
			w.phis(block)
		}
		for w.op = range block.Ops() {
			if !isSpelt(w.op) {
				w.instruction(w.op)
			}
		}
		for i, next := range block.Successors() {
			if edge := (rewrite.Edge{From: block.Last(), Successor: i}); needsDetour(edge) {
				w.printf("%s:\n  br label %%%s\n", w.source(edge), w.labels[next])
			}
		}
	}
}

// needsDetour reports whether an edge needs a block of its own, since a phi cannot tell it from an earlier one.
func needsDetour(e rewrite.Edge) bool {
	targets := e.From.Successors()
	return len(targets[e.Successor].Args()) > 0 && slices.Index(targets, targets[e.Successor]) < e.Successor
}

// source returns the label by which a phi knows an edge.
func (w *writer) source(e rewrite.Edge) string {
	return w.labels[e.From.Block()] + when(needsDetour(e), "."+strconv.Itoa(e.Successor))
}

func (w *writer) target(branch *ir.Op, i int) string {
	if edge := (rewrite.Edge{From: branch, Successor: i}); needsDetour(edge) {
		return "label %" + w.source(edge)
	}
	return "label %" + w.labels[branch.Successors()[i]]
}

func (w *writer) phis(block *ir.Block) {
	edges := slices.DeleteFunc(rewrite.Edges(block), func(e rewrite.Edge) bool { return w.labels[e.From.Block()] == "" })
	for _, arg := range block.Args() {
		w.printf("  %s = phi %s %s\n", w.value(arg), w.typ(arg.Type()), commas(edges, func(e rewrite.Edge) string {
			return fmt.Sprintf("[ %s, %%%s ]", w.value(e.Passed(arg)), w.source(e))
		}))
	}
}

func (w *writer) branch(op *ir.Op) string {
	switch op.Name() {
	case "llvm.br":
		return "br " + w.target(op, 0)
	case "llvm.cond_br":
		return fmt.Sprintf("br %s, %s, %s", w.typed(op.Operand(0)), w.target(op, 0), w.target(op, 1))
	case "llvm.switch":
		t, cases := op.Operand(0).Type(), ""
		for i, value := range cf.CaseValues(op) {
			cases += fmt.Sprintf("    %s %s, %s\n", w.typ(t), number(t, value), w.target(op, i+1))
		}
		return fmt.Sprintf("switch %s, %s [\n%s  ]", w.typed(op.Operand(0)), w.target(op, 0), cases)
	}
	w.refuse()
	return ""
}
