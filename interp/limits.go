package interp

import (
	"cmp"

	"mlirplay/core/diag"
)

// Limits bound a run. A zero field takes its value from DefaultLimits.
type Limits struct {
	// Steps counts ops, and each element that an op on arrays touches.
	Steps int64
	// Memory counts the bytes of live tensors and allocations.
	Memory int64
	// Depth counts the calls in progress.
	Depth int64
	// Output counts the bytes that are printed.
	Output int64
}

// DefaultLimits returns limits that stop an endless loop within about half a minute.
func DefaultLimits() Limits {
	return Limits{Steps: 5_000_000_000, Memory: 1 << 30, Depth: 10_000, Output: 64 << 20}
}

func (l Limits) orDefault() Limits {
	d := DefaultLimits()
	return Limits{cmp.Or(l.Steps, d.Steps), cmp.Or(l.Memory, d.Memory), cmp.Or(l.Depth, d.Depth), cmp.Or(l.Output, d.Output)}
}

func exceeded(limit int64, what, flag string) *diag.Error {
	return diag.New(diag.Limit, 0, "the run needs more than %d %s; raise the limit with --%s", limit, what, flag)
}

// Spend counts steps against the limit.
func (m *Machine) Spend(steps int64) {
	if steps > m.stepsLeft {
		m.outOfSteps()
	}
	m.stepsLeft -= steps
}

func (m *Machine) outOfSteps() { panic(exceeded(m.limits.Steps, "steps", "max-steps")) }

// Steps returns how many steps the run has taken.
func (m *Machine) Steps() int64 { return m.limits.Steps - m.stepsLeft }

// reserve counts bytes against the limit. Nothing is given back when memory is
// freed or a tensor dies; what is live is counted afresh when the limit is near.
func (m *Machine) reserve(size int64) {
	if size > m.limits.Memory-m.reserved {
		m.reserved = m.liveBytes()
		if size > m.limits.Memory-m.reserved {
			panic(exceeded(m.limits.Memory, "bytes of memory", "max-memory"))
		}
	}
	m.reserved += size
}

// slotSize is the size of a Value.
const slotSize = 24

func (m *Machine) liveBytes() int64 {
	const perAddress = 8
	total := int64(perAddress * len(m.allocations))
	for _, b := range m.allocations {
		if b.allocation.ended == nil {
			total += int64(len(b.Bytes)) + allocationOverhead
		}
	}
	if m.team != nil {
		total += m.team.held
	}
	seen := map[*Buffer]bool{}
	count := func(v Value) {
		if a := v.Array(); a != nil && a.Buf.allocation == nil && !seen[a.Buf] {
			seen[a.Buf] = true
			total += int64(len(a.Buf.Bytes))
		}
	}
	for f := m.top; f != nil; f = f.caller {
		total += int64(slotSize * len(f.Slots))
		for _, v := range f.Slots {
			count(v)
		}
	}
	for _, v := range m.globals {
		count(*v)
	}
	m.Spend(int64(len(m.allocations) + len(seen)))
	return total
}
