package interp

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
)

// Buffer is the bytes behind tensors, vectors and allocations alike. Each
// byte may be tainted; a buffer with no such byte pays nothing for that.
type Buffer struct {
	Bytes []byte

	marks   []byte // for each byte, 0 or one more than its place in palette
	marked  int    // how many marks are not 0
	palette []*Taint

	allocation *allocation // nil unless the buffer has an address
	readOnly   bool
	exclusive  bool // no other live tensor has these bytes; see lifetime.go
}

func readWord(data []byte, at, size int64) uint64 {
	switch size {
	case 4:
		return uint64(binary.LittleEndian.Uint32(data[at:]))
	case 8:
		return binary.LittleEndian.Uint64(data[at:])
	case 1:
		return uint64(data[at])
	}
	return uint64(binary.LittleEndian.Uint16(data[at:]))
}

func writeWord(data []byte, at, size int64, word uint64) {
	switch size {
	case 4:
		binary.LittleEndian.PutUint32(data[at:], uint32(word))
	case 8:
		binary.LittleEndian.PutUint64(data[at:], word)
	case 1:
		data[at] = byte(word)
	default:
		binary.LittleEndian.PutUint16(data[at:], uint16(word))
	}
}

func (b *Buffer) has(at, size int64) bool { return at >= 0 && at <= int64(len(b.Bytes))-size }

// IsClean reports whether no byte is tainted.
func (b *Buffer) IsClean() bool { return b.marked == 0 }

// taintIn returns the first taint among size bytes, or nil.
func (b *Buffer) taintIn(at, size int64) *Taint {
	if b.marked != 0 {
		for _, mark := range b.marks[at : at+size] {
			if mark != 0 {
				return b.palette[mark-1]
			}
		}
	}
	return nil
}

// mark taints size bytes, or cleans them if taint is nil.
func (b *Buffer) mark(at, size int64, taint *Taint) {
	var mark byte
	if taint != nil {
		mark = b.markFor(taint)
	} else if b.marked == 0 {
		return
	}
	marks := b.marks[at : at+size]
	for i, old := range marks {
		b.marked += int(min(mark, 1)) - int(min(old, 1))
		marks[i] = mark
	}
}

// markFor finds taint a place in the palette. If that is full, the bytes are
// still tainted, but another op gets the blame.
func (b *Buffer) markFor(taint *Taint) byte {
	if b.marks == nil {
		b.marks = make([]byte, len(b.Bytes))
	}
	if i := slices.Index(b.palette, taint); i >= 0 {
		return byte(i + 1)
	}
	if len(b.palette) < math.MaxUint8 {
		b.palette = append(b.palette, taint)
	}
	return byte(len(b.palette))
}

// taintAll taints every byte of a new buffer.
func (b *Buffer) taintAll(taint *Taint) {
	b.marks, b.marked, b.palette = bytes.Repeat([]byte{1}, len(b.Bytes)), len(b.Bytes), []*Taint{taint}
}

// CopyFrom copies size bytes with their taints. The two ranges may overlap.
func (b *Buffer) CopyFrom(at int64, src *Buffer, from, size int64) {
	copy(b.Bytes[at:at+size], src.Bytes[from:from+size])
	if src.taintIn(from, size) == nil {
		b.mark(at, size, nil)
		return
	}
	marks := src.marks[from : from+size]
	if b == src {
		marks = slices.Clone(marks)
	}
	for start, end := 0, 0; start < len(marks); start = end {
		for end < len(marks) && marks[end] == marks[start] {
			end++
		}
		var taint *Taint
		if marks[start] != 0 {
			taint = src.palette[marks[start]-1]
		}
		b.mark(at+int64(start), int64(end-start), taint)
	}
}

// fill writes a scalar to count places in a row.
func (b *Buffer) fill(at, count int64, l *Layout, v Value) {
	run := b.Bytes[at : at+count*l.Size]
	writeWord(run, 0, l.Size, v.Bits)
	for done := int(l.Size); done < len(run); {
		done += copy(run[done:], run[:done])
	}
	b.mark(at, int64(len(run)), v.Taint())
}
