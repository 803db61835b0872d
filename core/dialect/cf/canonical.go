package cf

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineCanonical(d *ir.Dialect) {
	rewrite.AddCanonical(d,
		rewrite.On("cf.assert", "DropTrueAssert", dropTrueAssert),
		rewrite.On("cf.br", "MergeIntoPredecessor", mergeIntoPredecessor),
		rewrite.On("cf.cond_br", "BranchOnConstant", branchOnConstant),
		rewrite.On("cf.br cf.cond_br cf.switch", "SkipForwardingBlock", skipForwardingBlocks),
		rewrite.On("cf.cond_br", "BranchToOneBlock", branchToOneBlock),
		rewrite.On("cf.cond_br", "BranchOnDecidedCondition", branchOnDecidedCondition),
		rewrite.On("cf.cond_br", "UseKnownCondition", useKnownCondition),
		rewrite.On("cf.cond_br", "AvoidUnreachable", avoidUnreachable),
		rewrite.On("cf.switch", "SwitchOnKnownFlag", switchOnKnownFlag),
		rewrite.On("cf.switch", "DropIdleCases", dropIdleCases),
	)
}

func dropTrueAssert(rw *rewrite.Rewriter, op *ir.Op) bool {
	return op.Operand(0).Constant() == ir.True && rw.Erase(op)
}

// jump replaces a branch by one that always goes to target.
func jump(rw *rewrite.Rewriter, op *ir.Op, target Target) bool {
	Br(&rw.Builder, target.Block, target.Args...)
	return rw.Erase(op)
}

func mergeIntoPredecessor(rw *rewrite.Rewriter, op *ir.Op) bool {
	block, next := op.Block(), op.Successors()[0]
	if next == block || len(next.Branches()) != 1 {
		return false
	}
	args := slices.Clone(op.Operands())
	rw.Erase(op)
	rw.MergeBlocks(next, block, args...)
	return true
}

func branchOnConstant(rw *rewrite.Rewriter, op *ir.Op) bool {
	value, known := op.Operand(0).ConstantInt()
	return known && jump(rw, op, TargetOf(op, 1-int(value)))
}

// forwarder returns the branch in a block that does nothing else, or nil.
func forwarder(block *ir.Block) *ir.Op {
	if branch := block.First(); branch.Is("cf.br") {
		return branch
	}
	return nil
}

// forward returns where a target leads if its block only branches on.
func forward(target Target) (Target, bool) {
	branch := forwarder(target.Block)
	if branch == nil {
		return target, false
	}
	var passed ir.Mapping
	for i, arg := range target.Block.Args() {
		for use := range arg.Uses() {
			if use.Op() != branch {
				return target, false
			}
		}
		passed.Map(arg, target.Args[i])
	}
	seen := map[*ir.Op]bool{}
	for next := branch; next != nil; next = forwarder(next.Successors()[0]) {
		if seen[next] {
			return target, false // an endless loop has no better form
		}
		seen[next] = true
	}
	return Target{branch.Successors()[0], passed.Values(branch.Operands())}, true
}

func skipForwardingBlocks(rw *rewrite.Rewriter, op *ir.Op) bool {
	changed := false
	for i := range op.Successors() {
		if target, ok := forward(TargetOf(op, i)); ok {
			op.SetSuccessor(i, target.Block)
			ir.BranchHook.Of(op).Set(op, i, target.Args)
			changed = true
		}
	}
	return changed && rw.Modified(op)
}

func branchToOneBlock(rw *rewrite.Rewriter, op *ir.Op) bool {
	then, otherwise := TargetOf(op, 0), TargetOf(op, 1)
	if then.Block != otherwise.Block || !slices.Equal(then.Args, otherwise.Args) && len(then.Block.Branches()) != 2 {
		return false
	}
	args := slices.Clone(then.Args)
	for i, other := range otherwise.Args {
		if args[i] != other {
			args[i] = arith.Select(&rw.Builder, op.Operand(0), args[i], other)
		}
	}
	return jump(rw, op, Target{then.Block, args})
}

// decider returns the one way into op's block if that is a branch of the same
// kind on the same value, and which of its successors the block is.
func decider(op *ir.Op) (earlier *ir.Op, successor int) {
	branches := op.Block().Branches()
	if len(branches) != 1 || branches[0].Def != op.Def || branches[0].Operand(0) != op.Operand(0) {
		return nil, 0
	}
	return branches[0], slices.Index(branches[0].Successors(), op.Block())
}

func branchOnDecidedCondition(rw *rewrite.Rewriter, op *ir.Op) bool {
	earlier, successor := decider(op)
	return earlier != nil && jump(rw, op, TargetOf(op, successor))
}

// useKnownCondition puts a constant for the condition in a block that only one
// arm of the branch reaches.
func useKnownCondition(rw *rewrite.Rewriter, op *ir.Op) bool {
	changed := false
	for i, block := range op.Successors() {
		if len(block.Branches()) != 1 {
			continue
		}
		var known *ir.Value
		for use := range op.Operand(0).Uses() {
			if use.Op().Block() == block {
				if known == nil {
					known = arith.Constant(&rw.Builder, ir.Bool(i == 0))
				}
				changed = rw.SetOperand(use.Op(), use.Index(), known)
			}
		}
	}
	return changed
}

func avoidUnreachable(rw *rewrite.Rewriter, op *ir.Op) bool {
	i := slices.IndexFunc(op.Successors(), func(block *ir.Block) bool { return block.First().Is("ub.unreachable") })
	return i >= 0 && jump(rw, op, TargetOf(op, 1-i))
}

// CaseValues returns the values of a switch's cases. Case i is successor i+1.
func CaseValues(op *ir.Op) []*ir.Attr {
	values := make([]*ir.Attr, len(op.Successors())-1)
	for i := range values {
		values[i] = op.Attr("case_values").At(i)
	}
	return values
}

func switchOnKnownFlag(rw *rewrite.Rewriter, op *ir.Op) bool {
	flag := op.Operand(0).Constant()
	if earlier, successor := decider(op); earlier != nil && successor > 0 {
		flag = CaseValues(earlier)[successor-1]
	}
	if flag.Kind() != ir.IntegerAttr && len(op.Successors()) > 1 {
		return false
	}
	return jump(rw, op, TargetOf(op, slices.Index(CaseValues(op), flag)+1))
}

// dropIdleCases removes the cases that do what the default does, and those
// that an earlier switch has ruled out.
func dropIdleCases(rw *rewrite.Rewriter, op *ir.Op) bool {
	var ruledOut, values []*ir.Attr
	if earlier, successor := decider(op); earlier != nil && successor == 0 {
		ruledOut = CaseValues(earlier)
	}
	var cases []Target
	fallback := TargetOf(op, 0)
	for i, value := range CaseValues(op) {
		target := TargetOf(op, i+1)
		if !slices.Contains(ruledOut, value) && (target.Block != fallback.Block || !slices.Equal(target.Args, fallback.Args)) {
			values, cases = append(values, value), append(cases, target)
		}
	}
	if len(cases) == len(op.Successors())-1 {
		return false
	}
	Switch(&rw.Builder, op.Operand(0), fallback, values, cases)
	return rw.Erase(op)
}
