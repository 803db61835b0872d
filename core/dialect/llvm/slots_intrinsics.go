package llvm

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
)

// lengthOf returns the constant length of a memset or a copy, or nil.
func lengthOf(op *ir.Op) *ir.Attr {
	length := op.Attr("len")
	if len(op.Operands()) > 2 {
		length = op.Operand(2).Constant()
	}
	if length.Kind() != ir.IntegerAttr || length.Int().ActiveBits() > 63 {
		return nil
	}
	return length
}

// bytesOf returns how many bytes a memset or a copy writes, if that is known.
func bytesOf(op *ir.Op) (bytes int64, ok bool) {
	if length := lengthOf(op); length != nil {
		return int64(length.Int().Uint64()), true
	}
	return 0, false
}

func coversWhole(op *ir.Op, s slot.Slot) bool {
	bytes, ok := bytesOf(op)
	return ok && bytes == s.Size() && !isVolatile(op)
}

func writesWithin(op *ir.Op, s slot.Slot) (slot.Slot, bool) {
	bytes, ok := bytesOf(op)
	return slot.Slot{}, ok && op.Operand(0) == s.Ptr && bytes <= s.Size()
}

// again builds op with other pointers and another length.
func again(b *ir.Builder, op *ir.Op, target, source *ir.Value, bytes int64) {
	operands, attrs := ir.List(target, source), ir.List(ir.With("isVolatile", ir.False))
	if len(op.Operands()) > 2 {
		operands = append(operands, IntConstant(b, op.Operand(2).Type(), bytes))
	} else {
		attrs = append(attrs, ir.With("len", ir.Integer(op.Attr("len").Type(), bytes)))
	}
	b.Op(op.Name(), nil, operands, attrs...)
}

func fillsWhole(op *ir.Op, s slot.Slot) (writes, ok bool) {
	width := s.Elem.Width()
	return true, width > 0 && width%8 == 0 && coversWhole(op, s)
}

func promoteMemset(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, _ func() *ir.Value) *ir.Value {
	width, filled := s.Elem.Width(), op.Operand(1)
	t := ir.Int(width)
	if constant := filled.Constant(); constant.Kind() == ir.IntegerAttr {
		everyByte := num.AllOnes(width).Div(num.NewUint(width, 0xff), false)
		filled = Constant(&rw.Builder, t, ir.IntegerOf(t, everyByte.Mul(constant.Int().Resize(8, false).ZExt(width))))
	} else if width > 8 {
		filled = rw.Value("llvm.zext", t, filled)
		for covered := 8; covered < width; covered *= 2 {
			filled = rw.Value("llvm.or", t, filled, rw.Value("llvm.shl", t, filled, IntConstant(&rw.Builder, t, int64(covered))))
		}
	}
	if s.Elem.IsFloat() {
		return rw.Value("llvm.bitcast", s.Elem, filled)
	}
	return filled
}

// chooseByMemset asks for no parts: one that nothing else uses need not be filled.
func chooseByMemset(op *ir.Op, s slot.Slot) ([]int, slot.Slot, bool) {
	_, within := writesWithin(op, s)
	return nil, slot.Slot{}, within && !isVolatile(op)
}

func rewireMemset(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, parts slot.Parts) {
	bytes, _ := bytesOf(op)
	for i, m := range membersOf(s) {
		if parts[i] != nil && m.offset < bytes {
			again(&rw.Builder, op, parts[i], op.Operand(1), min(m.size, bytes-m.offset))
		}
	}
	rw.Erase(op)
}

func copiesWhole(op *ir.Op, s slot.Slot) (writes, ok bool) {
	return op.Operand(0) == s.Ptr, coversWhole(op, s)
}

func promoteCopy(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, held func() *ir.Value) *ir.Value {
	if op.Operand(0) == s.Ptr {
		return rw.Value("llvm.load", s.Elem, op.Operand(1))
	}
	rw.Do("llvm.store", held(), op.Operand(0))
	return nil
}

func chooseByCopy(op *ir.Op, s slot.Slot) (parts []int, _ slot.Slot, ok bool) {
	if op.Operand(1) == s.Ptr {
		for i := range membersOf(s) {
			parts = append(parts, i)
		}
	}
	return parts, slot.Slot{}, coversWhole(op, s) && op.Operand(0) != op.Operand(1)
}

func rewireCopy(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, parts slot.Parts) {
	for i, m := range membersOf(s) {
		if parts[i] == nil {
			continue
		}
		pointers := ir.Each(op.Operands()[:2], func(pointer *ir.Value) *ir.Value {
			if pointer == s.Ptr {
				return parts[i]
			}
			return GEP(&rw.Builder, s.Elem, pointer, Index{}, Index{Const: int64(i)})
		})
		again(&rw.Builder, op, pointers[0], pointers[1], m.size)
	}
	rw.Erase(op)
}
