package interp

import "mlirplay/core/ir"

// Tensors never change, but copying one for each tensor.insert would make a
// loop of them quadratic. So Updatable marks its result's buffer exclusive,
// and changes such a buffer in place. The mark is cleared as soon as a value
// that holds the buffer is defined, unless that value is handed on at most
// once, and only borrowed before that.

// releaseAbove is the size from which a tensor is dropped after its last use.
// Smaller ones stay, so that a report can show them.
const releaseAbove = 64 << 10

// Updatable returns a tensor with the elements of a, an operand of the running
// op, for that op to change and give as its result.
func (m *Machine) Updatable(a *Array) *Array {
	if !a.Buf.exclusive || !a.IsPacked() {
		a = m.Clone(a)
		a.Buf.exclusive = true
	}
	return a
}

// Keep makes sure that a tensor in v stays as it is, for one who holds on to
// it outside the SSA values. It returns v.
func (v Value) Keep() Value {
	if a := v.Array(); a != nil {
		a.Buf.exclusive = false
	}
	return v
}

func (fn *function) trackTensor(v *ir.Value, def *ir.Op, after map[*ir.Op][]Step) {
	slot := fn.slot(v)
	last, linear := fn.lastUser(v)
	if !linear {
		after[def] = append(after[def], func(f *Frame) { f.Slots[slot].Keep() })
	}
	small := v.Type().IsStatic() && v.Type().NumElements() < releaseAbove/16
	if last != nil && !small && !last.Has(ir.Terminator) {
		after[last] = append(after[last], func(f *Frame) {
			if a := f.Slots[slot].Array(); a != nil && len(a.Buf.Bytes) >= releaseAbove {
				f.Slots[slot] = Value{}
			}
		})
	}
}

// lastUser returns the last op in v's block that needs v, or nil if other
// blocks do. linear is set if that op has v as one operand, and all other
// uses are borrowings that come before it.
func (fn *function) lastUser(v *ir.Value) (last *ir.Op, linear bool) {
	for use := range v.Uses() {
		user := v.Block().Ancestor(use.Op())
		if user == nil {
			return nil, false
		}
		if last == nil || last.IsBefore(user) {
			last = user
		}
	}
	handedOn := 0
	for use := range v.Uses() {
		if site := fn.sites[use.Op()]; use.Op() == last {
			handedOn++
		} else if site == nil || !site.Borrows || last.Contains(use.Op()) {
			return last, false
		}
	}
	return last, handedOn <= 1
}
