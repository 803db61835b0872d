package memslot

import (
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
	"mlirplay/passes"
)

type mem2reg struct{}

func (mem2reg) Options(o *passes.Options) { o.Ignore("region-simplify") }

func (mem2reg) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	known, layout := flows{}, dlti.LayoutAt(root)
	untilStuck(root, func(op *ir.Op, a *slot.Allocator) ([]*ir.Op, bool) {
		p := promotion{Slot: slot.Slot{Ptr: op.Result(), Elem: a.Whole(op), Layout: layout}, rw: rw, allocator: a}
		if p.Elem == nil || !p.findUsers() {
			return nil, false
		}
		p.flow = known.of(op)
		if !p.findJoins() {
			return nil, false
		}
		p.apply()
		return nil, true
	})
	return nil
}

// promotion turns one slot into values.
type promotion struct {
	slot.Slot
	rw        *rewrite.Rewriter
	allocator *slot.Allocator
	flow      *flow

	accesses []*ir.Op
	writes   map[*ir.Op]bool
	optional optionalOps
	// joins are the blocks where different values meet, and that need one of them.
	joins []*ir.Block

	// held has what the slot holds at the end of a block, as far as that has been
	// promoted. A nil value is the initial one, which is built only if it is needed.
	held    map[*ir.Block]*ir.Value
	initial *ir.Value
}

func (p *promotion) findUsers() bool {
	p.writes = map[*ir.Op]bool{}
	for use := range p.Ptr.Uses() {
		op := use.Op()
		access := userOf(op).Access
		if access == nil {
			if !p.optional.add(op) {
				return false
			}
			continue
		}
		writes, ok := access(op, p.Slot)
		if _, twice := p.writes[op]; twice || !ok || op.Block().Region() != p.Ptr.Block().Region() {
			return false
		}
		p.accesses, p.writes[op] = append(p.accesses, op), writes
	}
	return true
}

// findJoins computes the iterated dominance frontier of the writes, pruned to
// where the slot is live. It reports whether all the joins can be given arguments.
func (p *promotion) findJoins() bool {
	p.flow.sort(p.accesses)
	if p.flow.region.HasOneBlock() {
		return true
	}
	var writers, readers []*ir.Block
	written := map[*ir.Block]bool{}
	for i, op := range p.accesses {
		block := op.Block()
		if p.writes[op] && !written[block] {
			written[block], writers = true, append(writers, block)
		} else if i == 0 || p.accesses[i-1].Block() != block {
			readers = append(readers, block)
		}
	}
	live := liveIn(readers, written, p.Ptr.Block())
	for ; len(writers) > 0; writers = writers[1:] {
		for _, join := range p.flow.frontier(writers[0]) {
			if live[join] {
				live[join], p.joins, writers = false, append(p.joins, join), append(writers, join)
			}
		}
	}
	return !slices.ContainsFunc(p.joins, func(join *ir.Block) bool {
		return slices.ContainsFunc(join.Branches(), func(op *ir.Op) bool { return ir.BranchHook.Of(op) == nil })
	})
}

// liveIn returns the blocks from whose start a reader can be reached without a
// write. Nothing is live before home, where the slot is made.
func liveIn(readers []*ir.Block, written map[*ir.Block]bool, home *ir.Block) map[*ir.Block]bool {
	live := map[*ir.Block]bool{}
	for work := readers; len(work) > 0; work = work[1:] {
		if block := work[0]; !live[block] && block != home {
			live[block] = true
			for _, branch := range block.Branches() {
				if !written[branch.Block()] {
					work = append(work, branch.Block())
				}
			}
		}
	}
	return live
}

func (p *promotion) apply() {
	p.held = map[*ir.Block]*ir.Value{p.Ptr.Block(): nil}
	for _, join := range p.joins {
		p.held[join] = join.AddArg(p.Elem, p.Ptr.Loc())
		p.rw.Point = ir.StartOf(join)
		p.follow(p.held[join])
	}
	for _, op := range p.accesses {
		block := op.Block()
		p.rw.At(op)
		value := userOf(op).Promote(p.rw, op, p.Slot, func() *ir.Value { return p.heldIn(block) })
		if p.writes[op] {
			p.held[block] = value
			p.follow(value)
		}
		p.rw.Erase(op)
	}
	for _, join := range p.joins {
		for _, edge := range rewrite.Edges(join) {
			edge.SetOperands(append(edge.Operands(), p.heldIn(edge.From.Block())))
			p.rw.Modified(edge.From)
		}
	}
	p.optional.drop(p.rw)
	if p.initial != nil && !p.initial.IsUsed() {
		p.rw.Erase(p.initial.Op())
	}
	p.rw.Erase(p.Ptr.Op())
}

func (p *promotion) follow(value *ir.Value) {
	for _, op := range p.optional.list {
		if follow := userOf(op).Follow; follow != nil {
			p.rw.Loc = op.Loc
			follow(&p.rw.Builder, op, value)
		}
	}
}

// heldIn returns what the slot holds in block. The blocks that dominate it have
// been promoted already.
func (p *promotion) heldIn(block *ir.Block) *ir.Value {
	value, known := p.held[block]
	if !known && p.flow.rank[block] > 0 {
		var passed []*ir.Block
		for node := p.flow.dominance.Node(block); node != nil && !known; node = node.Parent {
			value, known = p.held[node.Block]
			passed = append(passed, node.Block)
		}
		for _, between := range passed {
			p.held[between] = value
		}
	}
	if value != nil {
		return value
	}
	if p.initial == nil {
		b := p.rw.Builder
		b.Point, b.Loc = ir.StartOf(p.Ptr.Block()), p.Ptr.Loc()
		p.initial = p.allocator.Initial(&b, p.Slot)
	}
	return p.initial
}
