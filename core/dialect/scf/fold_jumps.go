package scf

import (
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// passedTo returns, for each result and region argument of op, the operands that jumps pass to it.
func passedTo(jumps []iface.Jump) map[*ir.Value][]*ir.Value {
	sources := map[*ir.Value][]*ir.Value{}
	for _, jump := range jumps {
		for i, input := range jump.Inputs {
			sources[input] = append(sources[input], jump.Operands[i])
		}
	}
	return sources
}

// simplifyJumps bypasses the results and arguments that only ever get one outside
// value, or the same as an earlier one, and then removes those that are unused.
func simplifyJumps(rw *rewrite.Rewriter, op *ir.Op) (changed bool) {
	jumps := iface.JumpsHook.Of(op)(op)
	if !slices.ContainsFunc(jumps, func(jump iface.Jump) bool { return len(jump.Inputs) > 0 }) {
		return false
	}
	sources := passedTo(jumps)
	for _, jump := range jumps {
		for i, input := range jump.Inputs {
			if !input.IsUsed() {
				continue
			}
			same := slices.IndexFunc(jump.Inputs[:i], func(other *ir.Value) bool { return slices.Equal(sources[other], sources[input]) })
			if origin := soleOrigin(input, sources); origin != nil && !op.Contains(origin.Block().Parent()) {
				rw.ReplaceUses(input, origin)
				changed = true
			} else if same >= 0 {
				rw.ReplaceUses(input, jump.Inputs[same])
				changed = true
			}
		}
	}
	return changed || dropUnused(rw, op, jumps)
}

func soleOrigin(input *ir.Value, sources map[*ir.Value][]*ir.Value) (origin *ir.Value) {
	seen := ir.List(input)
	for i := 0; i < len(seen); i++ {
		for _, v := range sources[seen[i]] {
			switch {
			case slices.Contains(seen, v):
			case sources[v] != nil:
				seen = append(seen, v)
			case origin != nil && origin != v:
				return nil
			default:
				origin = v
			}
		}
	}
	return origin
}

// dropUnused removes each unused input, unless an operand passed to it is needed
// by another. It relies on a jump's operands being the last of its op's.
func dropUnused(rw *rewrite.Rewriter, op *ir.Op, jumps []iface.Jump) bool {
	slotOf := func(jump iface.Jump, i int) *ir.Use {
		return jump.From.Use(len(jump.From.Operands()) - len(jump.Operands) + i)
	}
	needed, passed := map[*ir.Value]bool{}, map[*ir.Use]bool{}
	for growing := true; growing; {
		growing = false
		for _, jump := range jumps {
			for i, input := range jump.Inputs {
				keep, slot := input.IsUsed() || needed[input] || passed[slotOf(jump, i)], slotOf(jump, i)
				growing = growing || keep != needed[input] || keep != passed[slot]
				needed[input], passed[slot] = keep, keep
			}
		}
	}
	unused := func(v *ir.Value) bool { keep, isInput := needed[v]; return isInput && !keep }
	if !slices.ContainsFunc(jumps, func(jump iface.Jump) bool { return slices.ContainsFunc(jump.Inputs, unused) }) {
		return false
	}
	for _, jump := range jumps {
		var kept []*ir.Value
		for i, v := range jump.From.Operands() {
			if keep, isSlot := passed[jump.From.Use(i)]; keep || !isSlot {
				kept = append(kept, v)
			}
		}
		jump.From.SetOperands(kept)
		rw.Modified(jump.From)
	}
	for _, region := range op.Regions() {
		if !region.IsEmpty() {
			region.Entry().EraseArgs(unused)
		}
	}
	return dropResults(rw, op, unused)
}

// dropResults replaces op by a copy without some unused results.
func dropResults(rw *rewrite.Rewriter, op *ir.Op, drop func(*ir.Value) bool) bool {
	kept := slices.DeleteFunc(slices.Clone(op.Results()), drop)
	results := make([]*ir.Value, len(op.Results()))
	for i, v := range rebuild(rw, op, ir.TypesOf(kept), op.Operands()).Results() {
		results[kept[i].Index()] = v
	}
	return rw.Replace(op, results...)
}

// rebuild builds an op that takes op's attributes and regions.
func rebuild(rw *rewrite.Rewriter, op *ir.Op, types []*ir.Type, operands []*ir.Value) *ir.Op {
	s := ir.State{Def: op.Def, Types: types, Operands: operands, Attrs: op.Attrs()}
	for _, region := range op.Regions() {
		rw.InlineRegion(region, s.AddRegion(), nil)
	}
	return rw.Build(&s)
}
