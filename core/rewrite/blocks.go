package rewrite

import "mlirplay/core/ir"

// NewBlock puts a block with arguments of the given types into region, in
// front of before or at the end if that is nil, and moves the insertion point
// into it.
func (rw *Rewriter) NewBlock(region *ir.Region, before *ir.Block, types ...*ir.Type) *ir.Block {
	block := region.Insert(ir.NewBlock(rw.Loc, types...), before)
	rw.Point = ir.EndOf(block)
	return block
}

// SplitBlock moves the ops behind a point to a new block, which follows the
// old one, and returns it. It takes time for each op that it moves.
func (rw *Rewriter) SplitBlock(at ir.Point) *ir.Block {
	rest := at.Block.Region().Insert(&ir.Block{}, at.Block.Next())
	for at.Before != nil && at.Before.Block() == at.Block {
		rw.Move(at.Block.Last(), ir.StartOf(rest))
	}
	return rest
}

// InlineBlock moves block's ops, terminator included, to a point, puts args in
// place of its arguments, and erases it.
func (rw *Rewriter) InlineBlock(block *ir.Block, to ir.Point, args ...*ir.Value) {
	for i, arg := range args {
		rw.ReplaceUses(block.Arg(i), arg)
	}
	for op := range block.Ops() {
		rw.Move(op, to)
	}
	if rw.Block == block {
		rw.Point = to
	}
	block.Detach()
}

// MergeBlocks is InlineBlock at the end of dest.
func (rw *Rewriter) MergeBlocks(block, dest *ir.Block, args ...*ir.Value) {
	rw.InlineBlock(block, ir.EndOf(dest), args...)
}

// ReplaceWithBlock replaces op by the ops in block, and its results by what the
// block's terminator yields.
func (rw *Rewriter) ReplaceWithBlock(op *ir.Op, block *ir.Block, args ...*ir.Value) bool {
	terminator := block.Last()
	rw.InlineBlock(block, ir.Before(op), args...)
	rw.Replace(op, terminator.Operands()...)
	return rw.Erase(terminator)
}

// InlineRegion moves region's blocks into dest, in front of before or to the
// end if that is nil.
func (rw *Rewriter) InlineRegion(region, dest *ir.Region, before *ir.Block) {
	for block := range region.Blocks() {
		dest.Insert(block, before)
	}
}

// CloneRegion copies region's blocks to where InlineRegion would move them. m may be nil.
func (rw *Rewriter) CloneRegion(region, dest *ir.Region, before *ir.Block, m *ir.Mapping) {
	if m == nil {
		m = &ir.Mapping{}
	}
	region.CloneInto(dest, before, m)
	for block := range region.Blocks() {
		for op := range m.Block(block).Ops() {
			for inner := range op.PreOrder() {
				rw.notify(Event{Kind: Inserted, Op: inner})
			}
		}
	}
}

// EraseBlock removes block and its ops.
func (rw *Rewriter) EraseBlock(block *ir.Block) {
	if rw.conversion == nil {
		rw.eraseBlockNow(block)
		return
	}
	for op := range block.Ops() {
		rw.conversion.retire(op)
	}
	block.Detach()
}

func (rw *Rewriter) eraseBlockNow(block *ir.Block) {
	for block.Last() != nil {
		rw.eraseNow(block.Last())
	}
	block.Detach()
}

// Edge is one way into a block: a terminator, and which of its successors the block is.
type Edge struct {
	From      *ir.Op
	Successor int
}

// Edges lists the ways into block.
func Edges(block *ir.Block) []Edge {
	var edges []Edge
	seen := map[*ir.Op]bool{}
	for _, from := range block.Branches() {
		if seen[from] {
			continue
		}
		seen[from] = true
		for i, successor := range from.Successors() {
			if successor == block {
				edges = append(edges, Edge{from, i})
			}
		}
	}
	return edges
}

// IsKnown reports whether the terminator says which operands it passes. The
// other methods need that.
func (e Edge) IsKnown() bool { return ir.BranchHook.Of(e.From) != nil }

// Produced counts the leading block arguments that the terminator makes itself.
func (e Edge) Produced() int {
	if produced := ir.BranchHook.Of(e.From).Produced; produced != nil {
		return produced(e.From, e.Successor)
	}
	return 0
}

// Passed returns what the edge passes for a block argument, or nil if the
// terminator makes that itself.
func (e Edge) Passed(arg *ir.Value) *ir.Value {
	if i := arg.Index() - e.Produced(); i >= 0 {
		return e.Operands()[i]
	}
	return nil
}

// Operands returns the values that the edge passes.
func (e Edge) Operands() []*ir.Value { return e.From.SuccessorOperands(e.Successor) }

// SetOperands changes the values that the edge passes.
func (e Edge) SetOperands(values []*ir.Value) {
	ir.BranchHook.Of(e.From).Set(e.From, e.Successor, values)
}

// EraseArgs removes the arguments of block that erase selects, and what each
// edge passes for them.
func (rw *Rewriter) EraseArgs(block *ir.Block, erase func(*ir.Value) bool) {
	for _, edge := range Edges(block) {
		var kept []*ir.Value
		for i, v := range edge.Operands() {
			if !erase(block.Arg(edge.Produced() + i)) {
				kept = append(kept, v)
			}
		}
		edge.SetOperands(kept)
		rw.Modified(edge.From)
	}
	block.EraseArgs(erase)
}
