package llvm

import (
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
)

func defineSlots(d *ir.Dialect) {
	slot.AllocatorHook.Set(&slot.Allocator{Whole: entryElem, Initial: undefined, Divisible: divisible, Part: allocatePart}, d.Op("alloca"))
	slot.UserHook.Set(&slot.User{
		Access: accessesValue, Promote: promoteAccess, Choose: chooseFirst, Rewire: rewireFirst, Within: accessesWithin,
	}, d.Ops("load store")...)
	slot.UserHook.Set(&slot.User{Optional: isZeroGEP, Choose: chooseByGEP, Rewire: rewireGEP, Within: gepWithin}, d.Op("getelementptr"))
	slot.UserHook.Set(&slot.User{
		Access: fillsWhole, Promote: promoteMemset, Choose: chooseByMemset, Rewire: rewireMemset, Within: writesWithin,
	}, d.Ops("intr.memset intr.memset.inline")...)
	slot.UserHook.Set(&slot.User{
		Access: copiesWhole, Promote: promoteCopy, Choose: chooseByCopy, Rewire: rewireCopy, Within: writesWithin,
	}, d.Ops("intr.memcpy intr.memcpy.inline intr.memmove")...)

	always := func(*ir.Op) bool { return true }
	slot.UserHook.Set(&slot.User{Optional: always}, d.Ops(`bitcast addrspacecast intr.lifetime.start intr.lifetime.end
		intr.invariant.start intr.invariant.end intr.launder.invariant.group intr.strip.invariant.group`)...)
	slot.UserHook.Set(&slot.User{Optional: always, Follow: func(b *ir.Builder, op *ir.Op, value *ir.Value) {
		b.Op("llvm.intr.dbg.value", nil, ir.List(value), op.Attrs()...)
	}}, d.Op("intr.dbg.declare"))
	slot.UserHook.Set(&slot.User{Optional: always, Forget: func(rw *rewrite.Rewriter, op *ir.Op) {
		rw.SetOperand(op, 0, rw.Value("llvm.mlir.undef", op.Operand(0).Type()))
	}}, d.Op("intr.dbg.value"))
}

// entryElem leaves alone an alloca in a later block, which may run many times.
func entryElem(op *ir.Op) *ir.Type {
	if !op.Block().IsEntry() {
		return nil
	}
	return op.Attr("elem_type").Type()
}

func undefined(b *ir.Builder, s slot.Slot) *ir.Value { return b.Value("llvm.mlir.undef", s.Elem) }

func divisible(op *ir.Op) *ir.Type {
	if count, known := op.Operand(0).ConstantInt(); !known || count != 1 {
		return nil
	}
	if t := entryElem(op); t.Is(StructName) && len(Fields(t)) > 0 || t.Is(ArrayName) && ArrayLen(t) > 0 && ArrayLen(t) <= slot.MaxParts {
		return t
	}
	return nil
}

func allocatePart(b *ir.Builder, op *ir.Op, part int) *ir.Op {
	return Alloca(b, op.Type(), MemberAt(entryElem(op), int64(part)), op.Operand(0), 0).Op()
}

// member is a field or an element, with its place in bytes.
type member struct {
	typ          *ir.Type
	offset, size int64
}

func membersOf(s slot.Slot) (members []member) {
	if s.Elem.Is(ArrayName) {
		elem := s.Layout.Measure(ArrayElem(s.Elem))
		for i := range ArrayLen(s.Elem) {
			members = append(members, member{ArrayElem(s.Elem), i * elem.Stride(), elem.Size()})
		}
		return members
	}
	offsets := FieldOffsets(s.Layout, s.Elem)
	for i, field := range Fields(s.Elem) {
		members = append(members, member{field, offsets[i], s.SizeOf(field)})
	}
	return members
}

// accessed returns the type that a load or a store moves, or nil if the op
// stores the slot's address.
func accessed(op *ir.Op, s slot.Slot) *ir.Type {
	switch {
	case op.Is("llvm.load"):
		return op.Type()
	case op.Operand(0) == s.Ptr:
		return nil
	}
	return op.Operand(0).Type()
}

func isVolatile(op *ir.Op) bool { return op.Attr("volatile_").Bool() || op.Attr("isVolatile").Bool() }

func accessesWithin(op *ir.Op, s slot.Slot) (slot.Slot, bool) {
	t := accessed(op, s)
	return slot.Slot{}, t != nil && s.SizeOf(t) <= s.Size()
}

func chooseFirst(op *ir.Op, s slot.Slot) ([]int, slot.Slot, bool) {
	t := accessed(op, s)
	return []int{0}, slot.Slot{}, t != nil && !isVolatile(op) && s.SizeOf(t) <= s.SizeOf(MemberAt(s.Elem, 0))
}

func rewireFirst(rw *rewrite.Rewriter, op *ir.Op, _ slot.Slot, parts slot.Parts) {
	rw.SetOperand(op, len(op.Operands())-1, parts[0])
}

func isZeroGEP(op *ir.Op) bool {
	return !slices.ContainsFunc(op.Attr("rawConstantIndices").Ints(), func(index int64) bool { return index != 0 })
}

// gepOffset returns how many bytes a getelementptr moves forward by, if that is constant.
func gepOffset(op *ir.Op, layout dlti.Layout) (offset int64, ok bool) {
	t := Array(0, op.Attr("elem_type").Type())
	for _, index := range op.Attr("rawConstantIndices").Ints() {
		var step int64
		switch {
		case index < 0:
			return 0, false
		case t.Is(ArrayName):
			t = ArrayElem(t)
			step = ir.Product([]int64{index, layout.Measure(t).Stride()})
		case t.Is(StructName):
			step, t = FieldOffsets(layout, t)[index], MemberAt(t, index)
		default:
			return 0, false
		}
		offset += min(step, dlti.MaxSize-offset)
	}
	return offset, op.Type().Is(PtrName)
}

// bytesAt is the memory behind a getelementptr's result.
func bytesAt(op *ir.Op, s slot.Slot, size int64) slot.Slot {
	return slot.Slot{Ptr: op.Result(), Elem: Array(size, ir.I8), Layout: s.Layout}
}

func gepWithin(op *ir.Op, s slot.Slot) (slot.Slot, bool) {
	offset, ok := gepOffset(op, s.Layout)
	if !ok || offset >= s.Size() {
		return slot.Slot{}, false
	}
	return bytesAt(op, s, s.Size()-offset), true
}

// gepTarget returns the part that a getelementptr points into, or -1, and how
// many bytes of that lie before and behind the pointer.
func gepTarget(op *ir.Op, s slot.Slot) (part int, before, behind int64) {
	if offset, ok := gepOffset(op, s.Layout); ok {
		for i, m := range membersOf(s) {
			if m.offset <= offset && offset < m.offset+m.size {
				return i, offset - m.offset, m.offset + m.size - offset
			}
		}
	}
	return -1, 0, 0
}

func chooseByGEP(op *ir.Op, s slot.Slot) ([]int, slot.Slot, bool) {
	part, _, behind := gepTarget(op, s)
	return []int{part}, bytesAt(op, s, behind), part >= 0
}

func rewireGEP(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, parts slot.Parts) {
	part, before, _ := gepTarget(op, s)
	moved := GEP(&rw.Builder, ir.I8, parts[part], Index{Const: before})
	moved.Op().SetAttr("noWrapFlags", op.Attr("noWrapFlags"))
	rw.Replace(op, rw.OrFold(moved))
}
