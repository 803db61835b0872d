package gpu

import (
	"math"
	"math/bits"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// history is what a launch remembers of accesses, to find those that race.
type history struct {
	pages map[*interp.Buffer]map[int64]*page
	// clock ticks whenever threads synchronise.
	clock uint32
	// barrier is the time of the latest one that a whole block has passed.
	barrier   uint32
	numbers   map[*ir.Op]uint32 // places in accessors, from 1
	accessors []accessor
}

// knowledge says which other accesses are ordered before a thread's next.
type knowledge struct {
	// acquired is when the thread last used what an atomic op read. All before that counts as ordered.
	acquired uint32
	// lanes has when it last synchronised with each lane of its subgroup.
	lanes *[WarpSize]uint32
}

type accessor struct {
	op               *ir.Op
	atomic, acquires bool
	// The page that op last accessed, and where that lies.
	page   *page
	buffer *interp.Buffer
	index  int64
}

// access is one in the history. The zero value is none.
type access struct{ thread, time, accessor uint32 }

// A cell has the latest read and write of some bytes, and one more of each that is not ordered with it.
type cell struct{ reads, writes [2]access }

// page has the cells of pageSize bytes. They are as large as the accesses so far allow.
type page struct {
	shift int
	cells []cell
}

const (
	pageShift = 8
	pageSize  = 1 << pageShift
	cellSize  = 48
)

func (l *launch) tick() uint32 {
	if l.clock++; l.clock == math.MaxUint32 {
		panic(diag.New(diag.Limit, 0, "the launch synchronises too often"))
	}
	return l.clock
}

func (l *launch) forget(b *interp.Buffer) {
	for _, p := range l.pages[b] {
		l.team.Hold(-cellSize * int64(len(p.cells)))
	}
	delete(l.pages, b)
}

func (l *launch) number(op *ir.Op) uint32 {
	n := l.numbers[op]
	if n == 0 {
		atomic := op.Is("memref.atomic_rmw") || op.Is("memref.generic_atomic_rmw") || op.Is("llvm.cmpxchg") ||
			op.Attr("ordering") != nil && op.Enum("ordering") != "not_atomic"
		n = uint32(len(l.accessors))
		l.numbers[op], l.accessors = n, append(l.accessors, accessor{op: op, atomic: atomic, acquires: atomic && op.IsUsed()})
	}
	return n
}

func (l *launch) watch(op *ir.Op, b *interp.Buffer, at, size int64, intent interp.Intent) {
	t, number := l.team.Running.(*Thread), l.number(op)
	by := &l.accessors[number]
	now := access{uint32(l.block*int64(len(l.threads)) + t.index), l.clock, number}
	shift := bits.TrailingZeros64(uint64(at | size | pageSize))
	for end := at + size; at < end; {
		if by.buffer != b || by.index != at>>pageShift {
			by.page, by.buffer, by.index = l.pageOf(b, at>>pageShift), b, at>>pageShift
		}
		p := by.page
		if shift < p.shift {
			l.split(p, shift)
		}
		c := &p.cells[at%pageSize>>p.shift]
		if !l.team.Repeats { // threads may all store one value, as MLIR's own lowerings have them do
			t.compare(now, intent, &c.writes, "wrote", b, at)
		}
		if intent == interp.Writing {
			t.compare(now, intent, &c.reads, "read", b, at)
			t.record(now, &c.writes)
		} else {
			t.record(now, &c.reads)
		}
		at += 1 << p.shift
	}
	if by.acquires {
		t.acquired = l.tick()
	}
}

func (l *launch) pageOf(b *interp.Buffer, index int64) *page {
	pages := l.pages[b]
	if pages == nil {
		pages = map[int64]*page{}
		l.pages[b] = pages
	}
	p := pages[index]
	if p == nil {
		l.team.Hold(cellSize)
		p = &page{pageShift, make([]cell, 1)}
		pages[index] = p
	}
	return p
}

func (l *launch) split(p *page, shift int) {
	l.team.Hold(cellSize * int64(pageSize>>shift-len(p.cells)))
	cells := make([]cell, pageSize>>shift)
	for i := range cells {
		cells[i] = p.cells[i>>(p.shift-shift)]
	}
	*p = page{shift, cells}
}

// follows reports whether an earlier access is ordered before what t does now.
func (t *Thread) follows(a access) bool {
	index := int64(a.thread - uint32(t.block*int64(len(t.threads))))
	return a.accessor == 0 || index == t.index || a.time < t.acquired || index < int64(len(t.threads)) &&
		(a.time < t.barrier || t.lanes != nil && index/WarpSize == t.index/WarpSize && a.time < t.lanes[index%WarpSize])
}

func (t *Thread) record(now access, kept *[2]access) {
	// An atomic access conflicts with fewer others, so it cannot stand in for a plain one.
	if first := kept[0].accessor; t.follows(kept[0]) && (first == 0 || t.accessors[first].atomic || !t.accessors[now.accessor].atomic) {
		kept[0] = now
	} else {
		kept[1] = now
	}
}

func (t *Thread) compare(now access, intent interp.Intent, earlier *[2]access, did string, b *interp.Buffer, at int64) {
	for _, a := range earlier {
		if a.accessor != 0 && !t.follows(a) && (!t.accessors[a.accessor].atomic || !t.accessors[now.accessor].atomic) {
			panic(t.race(a, intent, did, b, at))
		}
	}
}

func (t *Thread) race(earlier access, intent interp.Intent, did string, b *interp.Buffer, at int64) *diag.Error {
	does, other, count := "reads", int64(earlier.thread), int64(len(t.threads))
	if intent == interp.Writing {
		does = "writes"
	}
	op := t.accessors[earlier.accessor].op
	return b.Explain(t.host.Undefined("data race", "this %s byte %d, which %s %s, and nothing orders the two", does, at, t.name(other/count, other%count), did).
		Notef(op.Loc.Pos, "that thread %s it here, by '%s'", did, op.Name()))
}

// synchronise orders what the threads have done before what any of them does next.
func (l *launch) synchronise(threads []*Thread) {
	now, acquired := l.tick(), uint32(0)
	for _, t := range threads {
		acquired = max(acquired, t.acquired)
	}
	if len(threads) == len(l.threads) {
		l.barrier = now
	}
	for _, t := range threads {
		if t.acquired = acquired; l.barrier == now {
			continue
		}
		if t.lanes == nil {
			t.lanes = new([WarpSize]uint32)
		}
		for _, other := range threads {
			t.lanes[other.Lane()] = now
		}
	}
}
