package llvm

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
	"mlirplay/core/slot"
)

// accessesValue allows a load or a store of the first bytes of a slot, in another type than its own.
func accessesValue(op *ir.Op, s slot.Slot) (writes, ok bool) {
	hasBits := func(t *ir.Type) bool {
		return !IsAggregate(t) && t.Scalable() == 0 && (!t.IsVector() || !t.Elem().Is(PtrName)) && s.SizeOf(t) > 0
	}
	t := accessed(op, s)
	switch {
	case t == nil || isVolatile(op):
	case t == s.Elem:
		ok = true
	case t.Is(PtrName) && s.Elem.Is(PtrName):
		ok = s.SizeOf(t) == s.Size()
	default:
		ok = hasBits(t) && hasBits(s.Elem) && s.SizeOf(t) <= s.Size() && (bitsOf(s, t) <= bitsOf(s, s.Elem))
	}
	return op.Is("llvm.store"), ok
}

func bitsOf(s slot.Slot, t *ir.Type) int { return int(s.Layout.Measure(t).Bits) }

func promoteAccess(rw *rewrite.Rewriter, op *ir.Op, s slot.Slot, held func() *ir.Value) *ir.Value {
	c := caster{rw, s}
	if op.Is("llvm.load") {
		rw.ReplaceUses(op.Result(), c.read(held(), op.Type()))
		return nil
	}
	return c.write(op.Operand(0), held)
}

// caster moves values in and out of the bits of a slot.
type caster struct {
	*rewrite.Rewriter
	slot slot.Slot
}

func (c caster) fold(name string, t *ir.Type, operands ...*ir.Value) *ir.Value {
	return c.OrFold(c.Value(name, t, operands...))
}

func (c caster) toInt(v *ir.Value) *ir.Value {
	t := ir.Int(bitsOf(c.slot, v.Type()))
	switch {
	case v.Type() == t:
		return v
	case v.Type().Is(PtrName):
		return c.fold("llvm.ptrtoint", t, v)
	}
	return c.fold("llvm.bitcast", t, v)
}

// convert casts between types of one size.
func (c caster) convert(v *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case v.Type() == t:
		return v
	case v.Type().Is(PtrName) && t.Is(PtrName):
		return c.fold("llvm.addrspacecast", t, v)
	case t.Is(PtrName):
		return c.fold("llvm.inttoptr", t, c.toInt(v))
	}
	if v = c.toInt(v); v.Type() == t {
		return v
	}
	return c.fold("llvm.bitcast", t, v)
}

func (c caster) isBigEndian() bool {
	return c.slot.Layout.Entry(ir.String("dlti.endianness")).Text() == "big"
}

func (c caster) read(held *ir.Value, t *ir.Type) *ir.Value {
	spare := bitsOf(c.slot, held.Type()) - bitsOf(c.slot, t)
	if spare == 0 {
		return c.convert(held, t)
	}
	bits := c.toInt(held)
	if c.isBigEndian() {
		bits = c.fold("llvm.lshr", bits.Type(), bits, IntConstant(&c.Builder, bits.Type(), int64(spare)))
	}
	return c.convert(c.Value("llvm.trunc", ir.Int(bitsOf(c.slot, t)), bits), t)
}

func (c caster) write(v *ir.Value, held func() *ir.Value) *ir.Value {
	width, narrow := bitsOf(c.slot, c.slot.Elem), bitsOf(c.slot, v.Type())
	if width == narrow {
		return c.convert(v, c.slot.Elem)
	}
	old := c.toInt(held())
	t := old.Type()
	bits, kept := c.fold("llvm.zext", t, c.toInt(v)), num.AllOnes(width).Shl(narrow)
	if c.isBigEndian() {
		bits = c.fold("llvm.shl", t, bits, IntConstant(&c.Builder, t, int64(width-narrow)))
		kept = num.AllOnes(width).LShr(narrow)
	}
	masked := c.fold("llvm.and", t, old, Constant(&c.Builder, t, ir.IntegerOf(t, kept)))
	return c.convert(c.fold("llvm.or", t, masked, bits), c.slot.Elem)
}
