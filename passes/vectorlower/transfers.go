package vectorlower

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
)

// transferAsAccess turns a transfer of one row that is in bounds into a load or store.
func transferAsAccess(e emitter, op *ir.Op) bool {
	t := vector.TransferOf(op)
	base, moved := t.Base.Type(), t.Vector
	isBroadcast := len(t.Map.Results) == 1 && t.Map.Results[0].IsConst(0)
	if isBroadcast {
		moved = ir.Vector(ir.List[int64](1), moved.Elem())
	}
	if e.mask != nil || moved.Rank() > 1 || !isBroadcast && !t.Map.IsMinorIdentity() || t.MayLeave() || t.Mask != nil && moved.Rank() == 0 ||
		!vector.CanLoad(base, moved) || !vector.HasUnitStride(base) || base.Elem() != moved && base.Elem() != moved.Elem() {
		return false
	}
	place := append(ir.List(t.Base), t.Indices...)
	var loaded *ir.Value
	switch isRead := op.Is("vector.transfer_read"); {
	case !isRead && t.Mask != nil:
		return e.ReplaceNew(op, "vector.maskedstore", append(place, t.Mask, op.Operand(0)))
	case !isRead:
		return e.ReplaceNew(op, "vector.store", slices.Insert(place, 0, op.Operand(0)))
	case t.Mask != nil:
		loaded = e.Value("vector.maskedload", moved, append(place, t.Mask, e.broadcast(moved, op.Input("padding")))...)
	default:
		loaded = e.Value("vector.load", moved, place...)
	}
	if isBroadcast {
		loaded = e.broadcast(t.Vector, loaded)
	}
	return e.finish(loaded)
}

// maskOutOfBounds has a mask keep a transfer of one row in bounds.
func maskOutOfBounds(e emitter, op *ir.Op) bool {
	t, b := vector.TransferOf(op), &e.Builder
	if e.mask != nil || !t.MayLeave() || t.Vector.Rank() > 1 || len(t.Indices) == 0 || t.Base.Type().Elem().IsVector() {
		return false
	}
	if dim := int(t.Map.Results[0].Value); t.Map.Results[0].IsDim(dim) {
		room := arith.Binary(b, "arith.subi", vector.SizeOf(b, t.Base, dim), t.Indices[dim])
		mask := e.Value("vector.create_mask", t.Vector.WithElem(ir.I1), room)
		if t.Mask != nil {
			mask = arith.Binary(b, "arith.andi", mask, t.Mask)
		}
		op.SetGroup("mask", mask)
	}
	return e.SetAttr(op, "in_bounds", ir.Array(ir.True))
}
