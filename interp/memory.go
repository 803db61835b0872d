package interp

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// An address is an allocation's number, never reused, above an offset that
// starts in the middle of its range. So a pointer names its allocation even
// when it is stale or out of bounds, or has been through an integer or memory.
const (
	offsetBits        = 34
	firstByte         = 1 << 32
	largestAllocation = 1 << 32
	// allocationOverhead is about what an allocation costs beyond its bytes.
	allocationOverhead = 256
)

// Storage says where an allocation lives, and so how it may end.
type Storage uint8

// The kinds of storage.
const (
	Heap Storage = iota
	Stack
	Global
	Code
	Workgroup
	nowhere
)

func (s Storage) String() string {
	return [...]string{"heap memory", "a stack slot", "a global", "a function", "workgroup memory", "no allocation"}[s]
}

type allocation struct {
	history
	address uint64
}

// history is all that is remembered of an allocation once it has ended.
type history struct {
	storage     Storage
	made, ended *ir.Op
}

// Allocate returns size uninitialised bytes with an address. made is the op to name in reports.
func (m *Machine) Allocate(storage Storage, size int64, made *ir.Op) *Buffer {
	m.reserve(int64(min(uint64(size), largestSize)) + allocationOverhead)
	if uint64(size) > largestAllocation {
		panic(diag.New(diag.Limit, 0, "one allocation may have at most %d bytes", int64(largestAllocation)))
	}
	m.Spend(size / 64)
	b := &Buffer{Bytes: make([]byte, size), allocation: &allocation{history{storage, made, nil}, addressOf(len(m.allocations))}}
	if storage != Global {
		b.taintAll(m.Uninitialised(made).Taint())
	}
	m.allocations = append(m.allocations, b)
	if storage == Stack {
		m.stack = append(m.stack, b)
	}
	return b
}

func addressOf(number int) uint64 { return uint64(number)<<offsetBits + firstByte }

// NewMemRef allocates a row-major memref.
func (m *Machine) NewMemRef(storage Storage, elem *ir.Type, shape []int64, made *ir.Op) *Array {
	layout := m.Layout(elem)
	return ArrayAt(layout, m.Allocate(storage, m.sizeOf(layout, shape), made), 0, shape)
}

// Materialise allocates a memref of type t that holds a copy of a.
func (m *Machine) Materialise(storage Storage, a *Array, t *ir.Type, made *ir.Op) *Array {
	memref := m.AllocateAs(storage, t, a.Shape, made)
	m.Copy(memref, a)
	return memref
}

// AllocateAs allocates a memref with the static strides and offset of t. The
// others are as in a row-major one.
func (m *Machine) AllocateAs(storage Storage, t *ir.Type, shape []int64, made *ir.Op) *Array {
	if !t.IsMemRef() || !t.IsRanked() || t.Layout() == nil {
		return m.NewMemRef(storage, t.Elem(), shape, made)
	}
	m.CheckShape(shape)
	a := ArrayAt(m.Layout(t.Elem()), nil, 0, shape)
	strides, offset, _ := t.Strides()
	for dim, stride := range strides {
		if stride != ir.Dynamic {
			a.Strides[dim] = stride
		}
	}
	if offset != ir.Dynamic {
		a.Offset = offset
	}
	_, end := a.span()
	a.Buf = m.Allocate(storage, max(end, 0), made)
	return a
}

// Address returns the address of b's first byte.
func (b *Buffer) Address() uint64 { return b.allocation.address }

// Address returns a memref's aligned pointer.
func (a *Array) Address() uint64 { return a.Buf.Address() + uint64(a.Base) }

// Protect makes writing to b undefined.
func (b *Buffer) Protect() { b.readOnly = true }

// IsProtected reports whether writing to b is undefined.
func (b *Buffer) IsProtected() bool { return b.readOnly }

// Resolve returns the allocation that an address belongs to, and its position
// there, which may be out of bounds.
func (m *Machine) Resolve(address uint64) (*Buffer, int64) {
	number := address >> offsetBits
	if number >= uint64(len(m.allocations)) || number == 0 {
		return m.allocations[0], int64(address)
	}
	b, base := m.allocations[number], addressOf(int(number))
	if b.allocation.address != base {
		b = &Buffer{allocation: &allocation{b.allocation.history, base}}
	}
	return b, int64(address - base)
}

// Free ends the heap allocation that starts at a position in b.
func (m *Machine) Free(b *Buffer, at int64) {
	switch a := b.allocation; {
	case a.storage != Heap:
		panic(b.Explain(m.Undefined("invalid free", "the pointer is to %v", a.storage)))
	case a.ended != nil:
		panic(b.Explain(m.Undefined("double free", "this memory was freed before")))
	case at != 0:
		panic(b.Explain(m.Undefined("invalid free", "the pointer is %d bytes from the start of its allocation", at)))
	}
	m.End(b)
}

// End ends any allocation. It leaves behind a tombstone that all with the same history share.
func (m *Machine) End(b *Buffer) {
	b.allocation.ended = m.top.Site.Op
	*b = Buffer{allocation: b.allocation}
	tombstone := m.tombstones[b.allocation.history]
	if tombstone == nil {
		tombstone = b
		m.tombstones[b.allocation.history] = b
	}
	m.allocations[b.Address()>>offsetBits] = tombstone
}

// StackMark returns the height of the stack, for Unwind.
func (m *Machine) StackMark() int { return len(m.stack) }

// Unwind ends the stack slots that were made since mark was taken.
func (m *Machine) Unwind(mark int) {
	if mark < len(m.stack) {
		for _, b := range m.stack[mark:] {
			m.End(b)
		}
		m.stack = slices.Delete(m.stack, mark, len(m.stack))
	}
}

// Intent says whether an access reads or writes.
type Intent bool

// The intents.
const (
	Reading Intent = false
	Writing Intent = true
)

// Check stops the run unless size bytes at a position in b may be accessed.
func (m *Machine) Check(b *Buffer, at, size int64, intent Intent) {
	if !b.allows(at, size, intent) {
		panic(m.badAccess(b, at, size))
	}
	if m.team != nil {
		m.team.touch(b, at, size, intent)
	}
}

func (b *Buffer) allows(at, size int64, intent Intent) bool {
	return b.has(at, size) && (intent == Reading || !b.readOnly)
}

// Load reads from memory.
func (m *Machine) Load(l *Layout, b *Buffer, at int64) Value {
	if l.mask != 0 && b.marked == 0 && m.team == nil && b.has(at, l.Size) {
		return Value{Bits: readWord(b.Bytes, at, l.Size) & l.mask}
	}
	m.Check(b, at, l.Extent, Reading)
	return l.Read(b, at)
}

// Store writes to memory.
func (m *Machine) Store(l *Layout, b *Buffer, at int64, v Value) {
	if l.mask != 0 && b.marked == 0 && v.Ref == nil && !b.readOnly && m.team == nil && b.has(at, l.Size) {
		writeWord(b.Bytes, at, l.Size, v.Bits)
		return
	}
	if m.team != nil && v.Ref == nil && l.mask != 0 && b.has(at, l.Size) {
		m.team.Repeats = l.Read(b, at) == v
	}
	m.Check(b, at, l.Extent, Writing)
	l.Write(b, at, v)
}

// Access stops the run unless every element of a may be accessed. It returns a.
func (m *Machine) Access(a *Array, intent Intent) *Array {
	m.CheckShape(a.Shape)
	if start, end := a.span(); a.Buf.allocation != nil && a.Len() > 0 {
		if !a.Buf.allows(start, end-start, intent) {
			panic(m.badAccess(a.Buf, start, end-start))
		}
		if m.team != nil {
			m.team.touchAll(a, intent)
		}
	}
	return a
}

// span returns the first position that a reaches, and the one after its last.
func (a *Array) span() (start, end int64) {
	start, end = a.start(), a.start()+a.Elem.Extent
	for dim, size := range a.Shape {
		stride := a.Strides[dim]
		reach := min(uint64(ir.Product([]int64{max(size-1, 0), max(stride, -stride), a.Elem.Size})), largestSize)
		if stride < 0 {
			start -= int64(reach)
		} else {
			end += int64(reach)
		}
	}
	return start, end
}

// Covers reports whether part lies between the first and the last element of a.
func (a *Array) Covers(part *Array) bool {
	start, end := a.span()
	from, to := part.span()
	return part.Len() == 0 || a.Len() > 0 && start <= from && to <= end
}

func (m *Machine) badAccess(b *Buffer, at, size int64) *diag.Error {
	switch a := b.allocation; {
	case a == nil:
		return m.Undefined("access out of bounds", "the tensor has %d bytes, and %d are accessed at offset %d", len(b.Bytes), size, at)
	case a.storage == nowhere && at == 0:
		return m.Undefined("null pointer dereference", "the address is 0")
	case a.storage == nowhere:
		return m.Undefined("invalid pointer", "no allocation has the address %#x", uint64(at))
	case a.ended != nil && a.storage == Stack:
		return b.Explain(m.Undefined("use of a dead stack slot", "its function or scope has ended"))
	case a.ended != nil:
		return b.Explain(m.Undefined("use after free", "this memory has been freed"))
	case !b.has(at, size):
		return b.Explain(m.Undefined("access out of bounds", "the access has offset %d and size %d, in %v of size %d", at, size, a.storage, len(b.Bytes)))
	}
	return b.Explain(m.Undefined("write to a constant", "this memory is read-only"))
}

// Explain adds notes on where b was allocated and freed.
func (b *Buffer) Explain(err *diag.Error) *diag.Error {
	if a := b.allocation; a != nil && a.made != nil {
		if a.storage == Heap && a.made.Has(ir.FunctionLike) {
			err.Notef(a.made.Loc.Pos, "the memory is an argument of @%s", a.made.SymbolName())
		} else {
			err.Notef(a.made.Loc.Pos, "the memory was allocated here, by %s", describe(a.made))
		}
		if a.ended != nil {
			err.Notef(a.ended.Loc.Pos, "it was freed here, by %s", describe(a.ended))
		}
	}
	return err
}

// bytesAt returns the memory that a pointer operand points at, for an op on size bytes.
func (f *Frame) bytesAt(pointer int, size int64, intent Intent) *Array {
	b, at := f.Pointer(pointer)
	return f.Access(ArrayAt(f.Layout(ir.I8), b, at, []int64{size}), intent)
}

// MoveBytes does C's memmove, or memcpy, between the pointer operands first and first+1.
func (f *Frame) MoveBytes(first int, size int64, mayOverlap bool) {
	if size == 0 {
		return
	}
	to, from := f.bytesAt(first, size, Writing), f.bytesAt(first+1, size, Reading)
	if gap := max(to.Base-from.Base, from.Base-to.Base); !mayOverlap && to.Buf == from.Buf && gap != 0 && gap < size {
		panic(to.Buf.Explain(f.Undefined("overlapping copy", "%d bytes are copied by a distance of %d", size, gap)))
	}
	f.Spend(size / 8)
	to.Buf.CopyFrom(to.Base, from.Buf, from.Base, size)
}

// SetBytes does C's memset on the pointer operand first and the byte after it.
func (f *Frame) SetBytes(first int, size int64) {
	if size != 0 {
		f.Copy(f.bytesAt(first, size, Writing), f.Splat(ir.I8, []int64{size}, f.Operand(first+1)))
	}
}

// Adopt puts bytes at the lowest addresses, which are otherwise invalid, so
// that ops can work on the memory of code that runs elsewhere.
func (m *Machine) Adopt(bytes []byte) {
	m.allocations[0] = &Buffer{Bytes: bytes, allocation: &allocation{history: history{storage: Global}}}
}
