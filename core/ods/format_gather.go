package ods

import (
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// The gather methods move what a reader has parsed into the op's state.

func (r *reader) gatherAttrs() {
	for _, f := range r.roles[attrRole] {
		if attr := r.slots[f.slot].Attr; attr != nil {
			r.state.Set(f.name, attr)
		}
	}
}

func (r *reader) gatherOperands() {
	groups, all := r.roles[operandRole], r.wholes[operandRole]
	if all != nil && r.typed[all.slot] {
		slot := &r.slots[all.slot]
		for _, f := range groups {
			slot.Operands = append(slot.Operands, r.slots[f.slot].Operands...)
		}
		r.resolve(slot)
	} else if all != nil && r.shown[all.slot] {
		slot := &r.slots[all.slot]
		for _, f := range groups {
			slot.Types = append(slot.Types, r.slots[f.slot].Types...)
		}
		r.resolve(slot)
	} else {
		for _, f := range groups {
			r.resolve(&r.slots[f.slot])
		}
	}
	for _, f := range groups {
		slot := &r.slots[f.slot]
		if r.state.Def.Traits&ir.SizedOperands != 0 && r.shown[f.slot] {
			r.state.Segments = append(r.state.Segments, int64(len(slot.Operands)))
		}
		if f.nested != "" {
			r.state.Set(f.nested, ir.DenseArray(ir.I32, slot.Sizes...))
		}
	}
}

func (r *reader) resolve(slot *Slot) {
	if len(slot.Operands) != len(slot.Types) {
		r.p.FailAt(r.start, "'%s' is given %s, but %s for them", r.state.Def.Name,
			diag.Plural(len(slot.Operands), "operand"), diag.Plural(len(slot.Types), "type"))
	}
	for i, operand := range slot.Operands {
		r.state.Operands = append(r.state.Operands, r.p.Resolve(operand, slot.Types[i]))
	}
}

func (r *reader) gatherRest() {
	s := r.state
	for _, f := range r.parts(resultRole) {
		s.Types = append(s.Types, r.slots[f.slot].Types...)
	}
	for _, f := range r.parts(regionRole) {
		s.Regions = append(s.Regions, r.slots[f.slot].Regions...)
	}
	for _, f := range r.parts(successorRole) {
		s.Successors = append(s.Successors, r.slots[f.slot].Successors...)
	}
	if s.Def.Traits&ir.SizedResults != 0 && r.wholes[resultRole] == nil {
		sizes := ir.Each(r.roles[resultRole], func(f *field) int64 { return int64(len(r.slots[f.slot].Types)) })
		s.Set(ir.ResultSegments, ir.DenseArray(ir.I32, sizes...))
	}
}

// parts returns the fields that hold what was parsed for a role.
func (f *format) parts(role role) []*field {
	if f.wholes[role] != nil {
		return f.wholes[role : role+1]
	}
	return f.roles[role]
}
