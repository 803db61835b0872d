package bufferization

import (
	"slices"

	"mlirplay/core/dialect/memref"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// AllocTensor builds a tensor with a buffer of its own: a copy of source, or,
// if that is nil, one without contents.
func AllocTensor(b *ir.Builder, t *ir.Type, sizes []*ir.Value, source *ir.Value) *ir.Value {
	var copied []*ir.Value
	if source != nil {
		copied = ir.List(source)
	}
	return b.Grouped("bufferization.alloc_tensor", ir.List(t), ir.List(sizes, copied, nil)).Result()
}

// castCannotFail reports whether every buffer of one type has another too.
func castCannotFail(from, to *ir.Type) bool {
	if !from.IsRanked() || !to.IsRanked() {
		return from.IsRanked()
	}
	have, haveOffset, _ := from.Strides()
	want, wantOffset, _ := to.Strides()
	return slices.EqualFunc(append(have, haveOffset), append(want, wantOffset), func(have, want int64) bool {
		return have != ir.Dynamic || want == ir.Dynamic
	})
}

// CastOrCopy returns a buffer's contents with type t: by a cast if that cannot
// fail, and otherwise in a new buffer. It returns nil if there is no way.
func CastOrCopy(b *ir.Builder, t *ir.Type, buffer *ir.Value, allocAttrs ...ir.Named) *ir.Value {
	switch from := buffer.Type(); {
	case from == t:
		return buffer
	case memref.CanCast(from, t) && castCannotFail(from, t):
		return b.Value("memref.cast", t, buffer)
	case !from.IsRanked() || !t.IsRanked() || from.Elem() != t.Elem() || from.Rank() != t.Rank():
		return nil
	}
	copied := memref.Alloc(b, t, memref.DynamicSizes(b, t, buffer), allocAttrs...)
	b.Do("memref.copy", buffer, copied)
	return copied
}

// FoldRoundTrip replaces a to_buffer of a to_tensor by the first buffer.
func FoldRoundTrip(rw *rewrite.Rewriter, op *ir.Op, allocAttrs ...ir.Named) bool {
	bridge := op.Operand(0).From("bufferization.to_tensor")
	if bridge == nil {
		return false
	}
	buffer := CastOrCopy(rw.At(op), op.Type(), bridge.Operand(0), allocAttrs...)
	return buffer != nil && rw.Replace(op, buffer)
}
