package tollvm

import (
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

var cfRules = []rule{
	{Root: "cf.br cf.cond_br cf.switch", Lower: lowerBranch},
	{Root: "cf.assert", Lower: lowerAssert},
}

// lowerBranch relies on the two dialects' branches having the same names, groups and attributes.
func lowerBranch(e emitter, op *ir.Op, in operands) bool {
	for i, successor := range op.Successors() {
		passed := ir.TypesOf(in.Range(ir.BranchHook.Of(op).Span(op, i)))
		if !slices.Equal(ir.TypesOf(successor.Args()), passed) && !e.ConvertBlock(successor) {
			return false
		}
	}
	s := ir.State{Def: ir.MustOp("llvm" + op.Name()[len("cf"):]), Operands: in.All(), Successors: op.Successors(), Attrs: op.Attrs()}
	return e.ReplaceOp(op, e.Build(&s))
}

func lowerAssert(e emitter, op *ir.Op, in operands) bool {
	head, rest := splitBefore(e, op)
	failure := e.NewBlock(head.Region(), nil)
	message := e.Text("assert_msg", op.Attr("msg").Text())
	e.Call(e.Declare("puts", nil, llvm.Ptr()), message)
	e.Call(e.Declare("abort", nil))
	e.Do("llvm.unreachable")
	e.Point = ir.EndOf(head)
	llvm.CondBr(&e.Builder, in.At(0), rest, nil, failure, nil)
	return e.Erase(op)
}

// splitBefore splits op's block in front of op. Where nothing but its branches
// tells the block from a new one, it moves the ops before op, rather than those
// after, so that a long run of splits takes linear time.
func splitBefore(e emitter, op *ir.Op) (head, rest *ir.Block) {
	block := op.Block()
	if block.IsEntry() || len(block.Args()) > 0 || len(block.Branches()) != 1 {
		return block, e.SplitBlock(ir.Before(op))
	}
	head = block.Region().Insert(&ir.Block{}, block)
	for block.First() != op {
		e.Move(block.First(), ir.EndOf(head))
	}
	from := block.Branches()[0]
	from.SetSuccessor(slices.Index(from.Successors(), block), head)
	return head, block
}
