package bufferize

import (
	"slices"

	"mlirplay/core/dialect/linalg"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// This file decides whether one write spoils one read of the same buffer.

// enclosing returns the nearest region, from block outwards, of an op for
// which a model's test holds, or nil.
func (s *state) enclosing(block *ir.Block, test func(*model) func(*ir.Op) bool) *ir.Region {
	for ; block.Parent() != nil; block = block.Parent().Block() {
		if m := s.model(block.Parent()); m != nil && test(m) != nil && test(m)(block.Parent()) {
			return block.Region()
		}
	}
	return nil
}

func (s *state) loopAround(block *ir.Block) *ir.Region {
	return s.enclosing(block, func(m *model) func(*ir.Op) bool { return m.repeats })
}

func (s *state) threadsAround(block *ir.Block) *ir.Region {
	return s.enclosing(block, func(m *model) func(*ir.Op) bool { return m.parallel })
}

// races reports whether threads would write to one buffer that all of them read.
func (s *state) races(read, write access) bool {
	if !s.checkParallel || write.threads == nil && read.threads == nil {
		return false
	}
	found, ends := s.traceBack(read.Value(), false, s.isWritten)
	return slices.ContainsFunc(append(found, ends...), func(v *ir.Value) bool { return s.threadsAround(v.Block()) != write.threads })
}

func (s *state) clobbers(write *ir.Use, read access) bool {
	reader, writer := read.Op(), write.Op()
	if !slices.ContainsFunc(read.definitions, func(definition *ir.Value) bool { return s.mayFollow(writer, definition) }) {
		return false
	}
	inOrder := read.Use == write || s.happensBefore(reader, writer) || exclusive(reader, writer) || reader == writer && s.inLockstep(read.Use, write)
	if inOrder && s.runOnce(reader, writer, read.definitions) || s.touchOtherParts(read.Use, write) {
		return false
	}
	aliases := s.aliases(write)
	return slices.ContainsFunc(read.definitions, func(definition *ir.Value) bool {
		return s.mayFollow(writer, definition) && (len(aliases) != 1 || aliases[0].value != definition)
	})
}

// mayFollow reports whether writer can run after a value has got its contents.
func (s *state) mayFollow(writer *ir.Op, definition *ir.Value) bool {
	if op := definition.Op(); op != nil {
		return !s.happensBefore(writer, op) && (op == writer || !op.Contains(writer))
	}
	return s.dominance.Available(definition, writer)
}

// runOnce reports whether the order of two ops is their order in time. It is
// not if a loop holds both but not a definition, since the write of one
// iteration then comes before the read of the next.
func (s *state) runOnce(reader, writer *ir.Op, definitions []*ir.Value) bool {
	for _, definition := range definitions {
		if definition.Block() == reader.Block() && reader.Block().Parent().Has(ir.IsolatedFromAbove) && len(reader.Block().Successors()) == 0 {
			continue
		}
		defined := s.loopAround(definition.Block())
		for loop := s.loopAround(reader.Block()); loop != defined && loop != nil; loop = s.loopAround(loop.Op().Block()) {
			if loop.Op().Contains(writer) {
				return false
			}
		}
		for from := reader.Block(); from != nil && from.Parent() != nil; from = from.Parent().Block() {
			if len(from.Successors()) == 0 {
				continue
			}
			if to, avoid := within(from.Region(), writer.Block()), within(from.Region(), definition.Block()); to != nil &&
				reaches(from, to, avoid) && reaches(to, from, avoid) {
				return false
			}
		}
	}
	return true
}

// within returns the block of region that is or holds block, or nil.
func within(region *ir.Region, block *ir.Block) *ir.Block {
	for block != nil && block.Region() != region {
		block = block.Parent().Block()
	}
	return block
}

// reaches reports whether branches lead from one block to another, without passing avoid.
func reaches(from, to, avoid *ir.Block) bool {
	if len(from.Successors()) == 0 {
		return false
	}
	seen := map[*ir.Block]bool{avoid: true}
	for work := slices.Clone(from.Successors()); len(work) > 0; {
		block := work[len(work)-1]
		if work = work[:len(work)-1]; seen[block] {
			continue
		}
		if seen[block] = true; block == to {
			return true
		}
		work = append(work, block.Successors()...)
	}
	return false
}

// happensBefore reports whether a is over before b starts.
func (s *state) happensBefore(a, b *ir.Op) bool {
	if a.Block() == b.Block() && a.Block() != nil && a.IsBefore(b) {
		return true
	}
	for ; a.Block() != nil && (a == b || !a.Contains(b)); a = a.Parent() {
		for around := b; around.Block() != nil; around = around.Parent() {
			if around.Block() == a.Block() && a.IsBefore(around) ||
				around.Block() != a.Block() && around.Block().Region() == a.Block().Region() && s.dominance.Dominates(a.Block(), around.Block()) {
				return true
			}
		}
	}
	return false
}

// exclusive reports whether two ops are in different arms of one conditional.
func exclusive(a, b *ir.Op) bool {
	for ; a.Parent() != nil; a = a.Parent() {
		if parent := a.Parent(); parent.Contains(b) {
			return parent != b && !a.Block().Region().Contains(b.Block()) && iface.JumpsHook.Of(parent) != nil && iface.LoopHook.Of(parent) == nil
		}
	}
	return false
}

// inLockstep reports whether an op reads each element just before it writes
// that same element.
func (s *state) inLockstep(read, write *ir.Use) bool {
	op := read.Op()
	if linalg.IsStructured(op) {
		nest := linalg.NestOf(op)
		if slices.Contains(nest.Reduces, true) || !nest.Maps[read.Index()].IsIdentity() || !nest.Maps[write.Index()].IsIdentity() {
			return false
		}
	} else if !op.Is("bufferization.materialize_in_destination") {
		return false
	}
	leadsTo := func(from, to *ir.Value) bool {
		found, _ := s.traceBack(from, true, func(v *ir.Value) bool { return v == to || v.Type() != from.Type() && v.From("tensor.cast") == nil })
		return slices.Contains(found, to)
	}
	return leadsTo(read.Value(), write.Value()) || leadsTo(write.Value(), read.Value())
}

func insertsSlice(op *ir.Op) bool {
	return op.Is("tensor.insert_slice") || op.Is("tensor.parallel_insert_slice")
}

// touchOtherParts recognises a slice that is taken out, changed in place and
// put back: the insertion reads only the rest of its destination, and writes
// what is there already.
func (s *state) touchOtherParts(read, write *ir.Use) bool {
	if op := read.Op(); insertsSlice(op) &&
		(read.Index() == 1 && s.comesFromSlice(write.Value(), op) || read.Index() == 0 && write == op.Use(1) && s.comesFromSlice(read.Value(), op)) {
		return true
	}
	op := write.Op()
	return insertsSlice(op) && write.Index() == 1 && s.equivalence.together(read.Value(), op.Operand(0)) && s.comesFromSlice(op.Operand(0), op)
}

// comesFromSlice reports whether v can only be the very slice that insert fills.
func (s *state) comesFromSlice(v *ir.Value, insert *ir.Op) bool {
	into := iface.SliceOf(insert)
	_, others := s.traceBack(v, false, func(v *ir.Value) bool {
		extract := v.From("tensor.extract_slice")
		return extract != nil && s.equivalence.together(extract.Operand(0), insert.Operand(1)) && iface.SliceOf(extract).Equal(into)
	})
	return len(others) == 0
}
