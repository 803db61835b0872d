// Package memslot owns mem2reg, which turns stack slots into values, and sroa,
// which splits slots that hold aggregates. Both work through package slot.
package memslot

import (
	"cmp"
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
	"mlirplay/passes"
)

// The passes.
var (
	Mem2Reg = passes.Def{Name: "mem2reg", New: func() passes.Pass { return mem2reg{} }}
	SROA    = passes.Def{Name: "sroa", Run: sroa}
)

// untilStuck offers every allocation within root to try, and offers again those
// that it refused, since success with one slot can free another. try returns the
// allocations that it made.
func untilStuck(root *ir.Op, try func(op *ir.Op, a *slot.Allocator) (made []*ir.Op, done bool)) {
	var work []*ir.Op
	for op := range root.PostOrder() {
		if slot.AllocatorHook.Of(op) != nil {
			work = append(work, op)
		}
	}
	for progress := true; progress; {
		var next []*ir.Op
		progress = false
		for _, op := range work {
			if !op.IsUsed() || op.Block().Region().IsGraph() {
				continue
			}
			made, done := try(op, slot.AllocatorHook.Of(op))
			if next = append(next, made...); !done {
				next = append(next, op)
			}
			progress = progress || done
		}
		work = next
	}
}

// userOf never returns nil.
func userOf(op *ir.Op) *slot.User { return cmp.Or(slot.UserHook.Of(op), &slot.User{}) }

// optionalOps gathers the ops that can go with a pointer, each before its users.
type optionalOps struct {
	list []*ir.Op
	seen map[*ir.Op]bool
}

// add adds op and all that uses its results, or reports that one of them must stay.
func (o *optionalOps) add(op *ir.Op) bool {
	if o.seen == nil {
		o.seen = map[*ir.Op]bool{}
	}
	for work := ir.List(op); len(work) > 0; work = work[1:] {
		op := work[0]
		if o.seen[op] {
			continue
		}
		if optional := userOf(op).Optional; optional == nil || !optional(op) {
			return false
		}
		o.seen[op], o.list = true, append(o.list, op)
		for _, result := range op.Results() {
			for use := range result.Uses() {
				work = append(work, use.Op())
			}
		}
	}
	return true
}

func (o *optionalOps) drop(rw *rewrite.Rewriter) {
	for _, op := range slices.Backward(o.list) {
		if forget := userOf(op).Forget; forget != nil {
			rw.At(op)
			forget(rw, op)
		} else {
			rw.Erase(op)
		}
	}
}

// flow is what the passes know of a region's blocks, which they do not change.
type flow struct {
	region *ir.Region
	// rank orders the reachable blocks from 1, each after those that dominate it.
	rank      map[*ir.Block]int
	dominance ir.Dominance
	frontiers map[*ir.Block][]*ir.Block
}

type flows map[*ir.Region]*flow

func (all flows) of(op *ir.Op) *flow {
	region := op.Block().Region()
	if all[region] == nil {
		f := &flow{region: region, rank: map[*ir.Block]int{}}
		for i, block := range region.ReversePostOrder() {
			f.rank[block] = i + 1
		}
		rest := -1
		for block := range region.Blocks() {
			if f.rank[block] == 0 {
				f.rank[block] = rest
				rest--
			}
		}
		all[region] = f
	}
	return all[region]
}

// sort puts ops within the region after those that dominate them.
func (f *flow) sort(ops []*ir.Op) {
	outermost := func(op *ir.Op) *ir.Op {
		for op.Block().Region() != f.region {
			op = op.Parent()
		}
		return op
	}
	slices.SortStableFunc(ops, func(a, b *ir.Op) int {
		switch a, b = outermost(a), outermost(b); {
		case a == b || a.Block() != b.Block():
			return f.rank[a.Block()] - f.rank[b.Block()]
		case a.IsBefore(b):
			return -1
		}
		return 1
	})
}

// frontier returns the blocks at which block's dominance ends.
func (f *flow) frontier(block *ir.Block) []*ir.Block {
	if f.frontiers == nil {
		f.frontiers = map[*ir.Block][]*ir.Block{}
		for join := range f.region.Blocks() {
			if f.rank[join] < 0 {
				continue
			}
			for _, branch := range join.Branches() {
				for node := f.dominance.Node(branch.Block()); node != nil && node != f.dominance.Node(join).Parent; node = node.Parent {
					list := f.frontiers[node.Block]
					if len(list) > 0 && list[len(list)-1] == join {
						break
					}
					f.frontiers[node.Block] = append(list, join)
				}
			}
		}
	}
	return f.frontiers[block]
}
