package memref

import (
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/ub"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
)

func defineSlots(d *ir.Dialect) {
	slot.AllocatorHook.Set(&slot.Allocator{
		Whole:     soleElement,
		Initial:   func(b *ir.Builder, s slot.Slot) *ir.Value { return arith.Materialize(b, ub.Poison(), s.Elem) },
		Divisible: fewElements,
		Part: func(b *ir.Builder, op *ir.Op, _ int) *ir.Op {
			return b.Grouped("memref.alloca", ir.List(ir.MemRef(nil, op.Type().Elem(), nil, nil)), make([][]*ir.Value, 2))
		},
	}, d.Op("alloca"))
	slot.UserHook.Set(&slot.User{Access: accessesSlot, Promote: promoteAccess, Choose: chooseElement, Rewire: rewireElement}, d.Ops("load store")...)
}

func soleElement(op *ir.Op) *ir.Type {
	if op.Type().NumElements() != 1 {
		return nil
	}
	return op.Type().Elem()
}

func fewElements(op *ir.Op) *ir.Type {
	if count := op.Type().NumElements(); count <= 1 || count > slot.MaxParts {
		return nil
	}
	return op.Type()
}

func accessesSlot(op *ir.Op, s slot.Slot) (writes, ok bool) {
	return op.Is("memref.store"), op.Input("memref") == s.Ptr
}

func promoteAccess(rw *rewrite.Rewriter, op *ir.Op, _ slot.Slot, held func() *ir.Value) *ir.Value {
	if op.Is("memref.store") {
		return op.Operand(0)
	}
	rw.ReplaceUses(op.Result(), held())
	return nil
}

// chooseElement numbers the parts in row-major order.
func chooseElement(op *ir.Op, s slot.Slot) (parts []int, _ slot.Slot, ok bool) {
	if op.Input("memref") != s.Ptr {
		return nil, slot.Slot{}, false
	}
	part, ok := iface.ConstantPosition(s.Elem.Shape(), op.Group("indices"))
	return []int{int(part)}, slot.Slot{}, ok
}

func rewireElement(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, parts slot.Parts) {
	chosen, _, _ := chooseElement(op, s)
	op.SetGroup("memref", parts[chosen[0]])
	op.SetGroup("indices")
	rw.Modified(op)
}
