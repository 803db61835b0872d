package rewrite

import (
	"slices"

	"mlirplay/core/ir"
)

// Simplification says how much is done to the control flow of regions.
type Simplification uint8

// The levels of simplification.
const (
	Aggressive Simplification = iota // also merge identical blocks, and drop arguments that never vary
	Normal                           // erase unreachable blocks, dead ops and dead arguments
	Disabled
)

// Simplify tidies region and those within it, and reports whether it changed.
func (rw *Rewriter) Simplify(region *ir.Region, level Simplification) (changed bool) {
	if level == Disabled {
		return false
	}
	changed = rw.EraseUnreachable(region)
	changed = rw.EraseDead(region) || changed
	if level == Aggressive {
		changed = eachBranching(region, rw.mergeIdentical) || changed
		changed = eachBranching(region, rw.dropUniformArgs) || changed
	}
	return changed
}

// eachBranching runs change on the regions with several blocks, from region
// inwards, and reports whether any call returned true.
func eachBranching(region *ir.Region, change func(*ir.Region) bool) (changed bool) {
	changed = region.Entry() != region.Last() && change(region)
	for block := range region.Blocks() {
		for op := range block.Ops() {
			for _, inner := range op.Regions() {
				changed = eachBranching(inner, change) || changed
			}
		}
	}
	return changed
}

// EraseUnreachable erases the blocks within region that control cannot reach.
func (rw *Rewriter) EraseUnreachable(region *ir.Region) bool {
	return eachBranching(region, func(region *ir.Region) (changed bool) {
		for block := range region.Blocks() {
			block.ID = 0
		}
		for _, block := range DepthFirst(region) {
			block.ID = 1
		}
		for block := range region.Blocks() {
			if block.ID == 0 {
				rw.EraseBlock(block)
				changed = true
			}
		}
		return changed
	})
}

// DepthFirst returns the reachable blocks of region as a depth-first search first meets them.
func DepthFirst(region *ir.Region) (order []*ir.Block) {
	if region.IsEmpty() {
		return nil
	}
	seen := map[*ir.Block]bool{}
	for stack := []*ir.Block{region.Entry()}; len(stack) > 0; {
		block := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[block] {
			seen[block], order = true, append(order, block)
			for _, successor := range slices.Backward(block.Successors()) {
				stack = append(stack, successor)
			}
		}
	}
	return order
}

// liveness finds what has an effect, or feeds something that has. It marks ops
// in Scratch and block arguments in ID.
type liveness struct {
	ops    []*ir.Op
	blocks []*ir.Block // those with arguments that might go
	work   []*ir.Value
}

const (
	dead = iota
	live
)

// EraseDead erases the ops and block arguments within region that nothing
// needs, even if they feed each other in a cycle. It reports whether any op went.
func (rw *Rewriter) EraseDead(region *ir.Region) (changed bool) {
	var l liveness
	l.collect(region)
	l.solve()
	erased := slices.DeleteFunc(l.ops, func(op *ir.Op) bool { return op.Scratch == live })
	isDead := func(arg *ir.Value) bool { return arg.ID == dead }
	for _, block := range l.blocks {
		if slices.ContainsFunc(block.Args(), isDead) {
			rw.EraseArgs(block, isDead)
		}
	}
	for _, op := range slices.Backward(erased) {
		rw.Erase(op)
	}
	return len(erased) > 0
}

func (l *liveness) collect(region *ir.Region) {
	for block := range region.Blocks() {
		if !block.IsEntry() && len(block.Args()) > 0 {
			l.blocks = append(l.blocks, block)
			for _, arg := range block.Args() {
				arg.ID = dead
			}
		}
		for op := range block.Ops() {
			op.Scratch, l.ops = dead, append(l.ops, op)
			for _, inner := range op.Regions() {
				l.collect(inner)
			}
		}
	}
}

func (l *liveness) solve() {
	// Going backwards meets users first, so most ops are live before they are asked about.
	for _, op := range slices.Backward(l.ops) {
		if op.Scratch == dead && !op.IsRemovable() {
			l.markOp(op)
		}
		for len(l.work) > 0 {
			v := l.work[len(l.work)-1]
			l.work = l.work[:len(l.work)-1]
			if def := v.Op(); def == nil {
				l.markArg(v)
			} else if def.Scratch != live {
				l.markOp(def)
			}
		}
	}
}

// markOp leaves out the operands that a branch passes on: they are needed only
// if the arguments that receive them are.
func (l *liveness) markOp(op *ir.Op) {
	op.Scratch = live
	start := len(l.work)
	l.work = append(l.work, op.Operands()...)
	if len(op.Successors()) == 0 {
		return
	}
	for i, successor := range op.Successors() {
		needed := successor.Args()
		if edge := (Edge{op, i}); edge.IsKnown() {
			from, to := ir.BranchHook.Of(op).Span(op, i)
			clear(l.work[start+from : start+to])
			needed = needed[:edge.Produced()]
		}
		l.work = append(l.work, needed...)
	}
	kept := slices.DeleteFunc(l.work[start:], func(v *ir.Value) bool { return v == nil })
	l.work = l.work[:start+len(kept)]
}

func (l *liveness) markArg(arg *ir.Value) {
	if arg.Block().IsEntry() || arg.ID == live {
		return
	}
	arg.ID = live
	for _, edge := range Edges(arg.Block()) {
		if edge.IsKnown() && edge.Passed(arg) != nil {
			l.work = append(l.work, edge.Passed(arg))
		}
	}
}

// dropUniformArgs replaces each block argument that gets the same value on every edge.
func (rw *Rewriter) dropUniformArgs(region *ir.Region) (changed bool) {
	for block := range region.Blocks() {
		edges := Edges(block)
		if len(edges) == 0 || !allKnown(edges) {
			continue
		}
		uniform := make([]bool, len(block.Args()))
		for i, arg := range block.Args() {
			v := edges[0].Passed(arg)
			if v != nil && !slices.ContainsFunc(edges, func(e Edge) bool { return e.Passed(arg) != v }) {
				rw.ReplaceUses(arg, v)
				uniform[i] = true
			}
		}
		if slices.Contains(uniform, true) {
			rw.EraseArgs(block, func(arg *ir.Value) bool { return uniform[arg.Index()] })
			changed = true
		}
	}
	return changed
}

func allKnown(edges []Edge) bool {
	return !slices.ContainsFunc(edges, func(e Edge) bool { return !e.IsKnown() })
}
