package ir

import "iter"

// Region is a list of blocks inside an op. The zero value is an empty region.
type Region struct {
	op          *Op
	first, last *Block
}

// Op returns the op that holds r, or nil.
func (r *Region) Op() *Op { return r.op }

// Entry returns the first block, or nil if r is empty.
func (r *Region) Entry() *Block { return r.first }

// Last returns the last block, or nil.
func (r *Region) Last() *Block { return r.last }

// IsEmpty reports whether r has no block.
func (r *Region) IsEmpty() bool { return r.first == nil }

// HasOneBlock reports whether r has exactly one block.
func (r *Region) HasOneBlock() bool { return r.first != nil && r.first == r.last }

// Blocks visits the blocks in order. The loop may erase or move the block it is at.
func (r *Region) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for block := r.first; block != nil; {
			next := block.next
			if !yield(block) {
				return
			}
			block = next
		}
	}
}

// Contains reports whether block lies within r, at any depth.
func (r *Region) Contains(block *Block) bool {
	for block != nil && block.region != r {
		parent := block.Parent()
		if parent == nil {
			return false
		}
		block = parent.block
	}
	return block != nil
}

// Append moves block to the end of r, and returns it.
func (r *Region) Append(block *Block) *Block { return r.Insert(block, nil) }

// Insert moves block into r, in front of before, or to the end if that is
// nil. It returns block.
func (r *Region) Insert(block, before *Block) *Block {
	block.Detach()
	block.region, block.next = r, before
	if before == nil {
		block.prev, r.last = r.last, block
	} else {
		block.prev, before.prev = before.prev, block
	}
	if block.prev == nil {
		r.first = block
	} else {
		block.prev.next = block
	}
	return block
}

// Detach takes b out of its region, if it is in one, and leaves it whole.
func (b *Block) Detach() {
	r := b.region
	if r == nil {
		return
	}
	if b.prev == nil {
		r.first = b.next
	} else {
		b.prev.next = b.next
	}
	if b.next == nil {
		r.last = b.prev
	} else {
		b.next.prev = b.prev
	}
	b.region, b.prev, b.next = nil, nil, nil
}

// EnsureTerminator gives r a block if it has none, and ends its last block
// with the named op unless a terminator ends it already.
func (r *Region) EnsureTerminator(name string, loc Loc) {
	if r.IsEmpty() {
		r.Append(&Block{})
	}
	if last := r.last.last; last == nil || !last.Has(Terminator) {
		r.last.Append(NewOp(&State{Def: MustOp(name), Loc: loc}))
	}
}
