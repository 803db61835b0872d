package memslot

import (
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
)

func sroa(rw *rewrite.Rewriter, root *ir.Op) error {
	known, layout := flows{}, dlti.LayoutAt(root)
	untilStuck(root, func(op *ir.Op, a *slot.Allocator) ([]*ir.Op, bool) {
		s := split{Slot: slot.Slot{Ptr: op.Result(), Elem: a.Divisible(op), Layout: layout}}
		if s.Elem == nil || !s.plan() {
			return nil, false
		}
		return s.apply(rw, a, known.of(op)), true
	})
	return nil
}

// split is the plan for one slot.
type split struct {
	slot.Slot
	// parts are those in use, in the order in which they were found.
	parts    []int
	rewired  []*ir.Op
	optional optionalOps
}

func (s *split) plan() bool {
	var inner []slot.Slot
	seen := map[int]bool{}
	for use := range s.Ptr.Uses() {
		op := use.Op()
		if choose := userOf(op).Choose; choose != nil {
			if parts, within, ok := choose(op, s.Slot); ok {
				for _, part := range parts {
					if !seen[part] {
						seen[part], s.parts = true, append(s.parts, part)
					}
				}
				s.rewired, inner = append(s.rewired, op), append(inner, within)
				continue
			}
		}
		if !s.optional.add(op) {
			return false
		}
	}
	return s.staysWithin(inner)
}

// staysWithin reports whether no pointer into a part is used to reach another.
func (s *split) staysWithin(work []slot.Slot) bool {
	for ; len(work) > 0; work = work[1:] {
		if work[0].Ptr == nil {
			continue
		}
		for use := range work[0].Ptr.Uses() {
			if within := userOf(use.Op()).Within; within != nil {
				if inner, ok := within(use.Op(), work[0]); ok {
					work = append(work, inner)
					continue
				}
			}
			if !s.optional.add(use.Op()) {
				return false
			}
		}
	}
	return true
}

func (s *split) apply(rw *rewrite.Rewriter, a *slot.Allocator, f *flow) (made []*ir.Op) {
	whole := s.Ptr.Op()
	f.sort(s.rewired)
	parts := slot.Parts{}
	for _, part := range s.parts {
		made = append(made, a.Part(rw.At(whole), whole, part))
		parts[part] = made[len(made)-1].Result()
	}
	s.optional.drop(rw)
	for _, op := range slices.Backward(slices.Compact(s.rewired)) {
		rw.At(op)
		userOf(op).Rewire(rw, op, s.Slot, parts)
	}
	rw.Erase(whole)
	return made
}
