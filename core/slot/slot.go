// Package slot owns the interface by which ops that allocate and access stack
// memory let mem2reg turn it into values, and sroa split it into its parts.
package slot

import (
	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Slot is a pointer to memory that holds one Elem.
type Slot struct {
	Ptr    *ir.Value
	Elem   *ir.Type
	Layout dlti.Layout
}

// SizeOf returns the bytes in a type.
func (s Slot) SizeOf(t *ir.Type) int64 { return s.Layout.Measure(t).Size() }

// Size returns the bytes in the slot.
func (s Slot) Size() int64 { return s.SizeOf(s.Elem) }

// Allocator describes an op whose result is a slot.
type Allocator struct {
	// Whole returns the type of the value that could stand for the slot, or nil.
	Whole func(op *ir.Op) *ir.Type
	// Initial builds what the slot holds before it is written.
	Initial func(b *ir.Builder, s Slot) *ir.Value

	// Divisible returns the aggregate that the slot holds if it can be split, or nil.
	Divisible func(op *ir.Op) *ir.Type
	// Part builds the allocation for one part of the aggregate.
	Part func(b *ir.Builder, op *ir.Op, part int) *ir.Op
}

// Parts holds the pointer to each part of a slot that is in use.
type Parts map[int]*ir.Value

// User describes an op that takes a pointer into a slot. An op leaves unset what
// it cannot do.
type User struct {
	// Access reports whether the op can do with a value in place of the slot, and
	// whether it writes to the slot.
	Access func(op *ir.Op, s Slot) (writes, ok bool)
	// Promote does the op's work on what the slot holds, which held builds if need
	// be, and returns what it holds afterwards if the op writes. The op is then erased.
	Promote func(rw *rewrite.Rewriter, op *ir.Op, s Slot, held func() *ir.Value) *ir.Value

	// Optional reports whether the op can go once the pointer has gone. The same
	// must then be true of the users of its results.
	Optional func(op *ir.Op) bool
	// Forget, if set, takes the pointer from an Optional op, which then stays.
	Forget func(rw *rewrite.Rewriter, op *ir.Op)
	// Follow, if set, is told of each value that a promoted slot comes to hold,
	// with the builder at the place where it does.
	Follow func(b *ir.Builder, op *ir.Op, value *ir.Value)

	// Choose returns the parts that the op needs if the slot is split. If the op's
	// result points into one, inner is the memory that its users must stay within.
	Choose func(op *ir.Op, s Slot) (parts []int, inner Slot, ok bool)
	// Rewire changes or replaces the op, so that it uses the parts.
	Rewire func(rw *rewrite.Rewriter, op *ir.Op, s Slot, parts Parts)
	// Within reports whether the op stays within the slot; inner is as for Choose.
	Within func(op *ir.Op, s Slot) (inner Slot, ok bool)
}

// The hooks that dialects set.
var (
	AllocatorHook = ir.NewHook[*Allocator]()
	UserHook      = ir.NewHook[*User]()
)

// MaxParts is the most elements in an array that is split.
const MaxParts = 16
