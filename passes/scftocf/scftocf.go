// Package scftocf owns convert-scf-to-cf, which turns structured control flow
// into branches between blocks.
package scftocf

import (
	"slices"

	"mlirplay/core/dialect/cf"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is convert-scf-to-cf. It is fragile, since an op around the loops may
// allow only one block.
var Pass = passes.Def{Name: "convert-scf-to-cf", Fragile: true, New: func() passes.Pass { return pass{} }}

type pass struct{}

func (pass) Options(o *passes.Options) { o.Ignore("allow-pattern-rollback") }

func (pass) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.EachPart(root, lowerAll)
	return nil
}

// lowerAll takes outer ops before inner ones, and the ops of a block from the last.
// Each split then moves only the ops up to the one before, so time is linear.
func lowerAll(rw *rewrite.Rewriter, root *ir.Op) {
	var ops []*ir.Op
	for op := range root.PostOrder() {
		if len(op.Regions()) > 0 && ir.DialectOf(op.Name()) == "scf" {
			ops = append(ops, op)
		}
	}
	for _, op := range slices.Backward(ops) {
		if op.Block() != nil {
			lower(rw, op)
		}
	}
}

var patterns = []rewrite.Pattern{
	{Root: "scf.for", Name: "ForToBranches", Rewrite: lowerFor},
	{Root: "scf.if", Name: "IfToBranches", Rewrite: lowerIf},
	{Root: "scf.while", Name: "WhileToBranches", Rewrite: lowerWhile},
	{Root: "scf.execute_region", Name: "ExecuteRegionToBranches", Rewrite: lowerExecuteRegion},
	{Root: "scf.index_switch", Name: "IndexSwitchToBranches", Rewrite: lowerIndexSwitch},
}

func lower(rw *rewrite.Rewriter, op *ir.Op) {
	if rw.TryFold(op) && op.Block() == nil {
		return
	}
	if op.Is("scf.forall") {
		op = ForallToParallel(rw, op)
	}
	if op.Is("scf.parallel") {
		for _, loop := range ParallelToFor(rw, op) {
			lower(rw, loop)
		}
		return
	}
	for i := range patterns {
		if op.Is(patterns[i].Root) {
			patterns[i].Apply(rw, op)
		}
	}
}

// splitAt moves op and what follows it to a new block. New ops then go at the
// end of the old one.
func splitAt(rw *rewrite.Rewriter, op *ir.Op) (rest *ir.Block) {
	head := op.Block()
	rest = rw.SplitBlock(ir.Before(op))
	rw.Point = ir.EndOf(head)
	return rest
}

// inline moves region's blocks in front of next, turns its yields into branches
// to next, and returns its entry.
func inline(rw *rewrite.Rewriter, region *ir.Region, next *ir.Block) *ir.Block {
	entry := region.Entry()
	for block := range region.Blocks() {
		if yield := block.Last(); yield.Is("scf.yield") {
			rw.Within(ir.EndOf(block), func() { cf.Br(&rw.Builder, next, yield.Operands()...) })
			rw.Erase(yield)
		}
	}
	rw.InlineRegion(region, next.Region(), next)
	return entry
}

// receiveResults gives block an argument for each of op's results.
func receiveResults(block *ir.Block, op *ir.Op) []*ir.Value {
	for _, result := range op.Results() {
		block.AddArg(result.Type(), op.Loc)
	}
	return block.Args()
}

func lowerIf(rw *rewrite.Rewriter, op *ir.Op) bool {
	join := splitAt(rw, op)
	if rest := join; len(op.Results()) > 0 {
		join = rest.Region().Insert(&ir.Block{}, rest)
		rw.Within(ir.EndOf(join), func() { cf.Br(&rw.Builder, rest) })
	}
	then, otherwise := inline(rw, op.Region(0), join), join
	if !op.Region(1).IsEmpty() {
		otherwise = inline(rw, op.Region(1), join)
	}
	cf.CondBr(&rw.Builder, op.Operand(0), cf.Target{Block: then}, cf.Target{Block: otherwise})
	return rw.Replace(op, receiveResults(join, op)...)
}

func lowerExecuteRegion(rw *rewrite.Rewriter, op *ir.Op) bool {
	rest := splitAt(rw, op)
	cf.Br(&rw.Builder, inline(rw, op.Region(0), rest))
	return rw.Replace(op, receiveResults(rest, op)...)
}

func lowerIndexSwitch(rw *rewrite.Rewriter, op *ir.Op) bool {
	rest := splitAt(rw, op)
	target := func(region *ir.Region) cf.Target { return cf.Target{Block: inline(rw, region, rest)} }
	targets, fallback := ir.Each(op.Regions()[1:], target), target(op.Region(0))

	// MLIR switches on i32, which takes 2^32 + 1 for case 1.
	values := ir.Each(op.Attr("cases").Ints(), func(c int64) *ir.Attr { return ir.Integer(ir.I64, c) })
	cf.Switch(&rw.Builder, rw.Value("arith.index_cast", ir.I64, op.Operand(0)), fallback, values, targets)
	return rw.Replace(op, receiveResults(rest, op)...)
}
