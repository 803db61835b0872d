package vector

import (
	"cmp"
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func defineMemoryVerifiers(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyAccess, d.Ops("load store")...)
	ir.VerifyHook.Set(verifyMaskedAccess, d.Ops("maskedload maskedstore expandload compressstore gather scatter")...)
	ir.VerifyHook.Set(verifyTransfer, d.Ops("transfer_read transfer_write")...)
	ir.VerifyHook.Set(verifyTypeCast, d.Op("type_cast"))
}

func verifyAccess(op *ir.Op) error {
	base, vector := op.Input("base").Type(), Moved(op).Type()
	switch {
	case !sameCount(vector, vector.Elem()) && !HasUnitStride(base):
		return op.Errorf("needs the last dimension of %v to have stride 1", base)
	case base.Rank() < vector.Rank():
		return op.Errorf("needs %v to have at least as many dimensions as %v", base, vector)
	case base.Elem() != vector && base.Elem() != vector.Elem():
		return op.Errorf("needs the elements of %v to be %v or %v", base, vector.Elem(), vector)
	}
	return iface.VerifyIndices(op, base, op.Group("indices"))
}

func verifyMaskedAccess(op *ir.Op) error {
	base, vector, start := op.Input("base").Type(), Moved(op).Type(), "indices"
	lanes, compared := ir.List(op.Input("mask").Type()), vector.Rank()
	switch op.Name() {
	case "vector.gather", "vector.scatter":
		lanes, start = append(lanes, op.Input("indices").Type()), "offsets"
	case "vector.expandload", "vector.compressstore":
		lanes[0], compared = lanes[0].WithShape(lanes[0].Shape()[:1]), 1
	}
	if !base.IsRanked() {
		return op.Errorf("needs a base of known rank, but has %v", base)
	}
	for _, t := range lanes {
		if !slices.Equal(t.Shape(), vector.Shape()[:compared]) {
			return op.Errorf("needs %v to have the shape of %v", t, vector)
		}
	}
	if ir.PartIndex(op.Def.Operands, "pass_thru") >= 0 && op.Input("pass_thru").Type() != vector {
		return op.Errorf("needs the value that it passes through to have type %v", vector)
	}
	return cmp.Or(iface.VerifySameElem(op, base, vector), iface.VerifyIndices(op, base, op.Group(start)))
}

func verifyTransfer(op *ir.Op) error {
	t := TransferOf(op)
	base, isRead := t.Base.Type(), op.Is("vector.transfer_read")
	if !base.IsRanked() || base.IsVector() {
		return op.Errorf("needs a ranked memref or tensor, but has %v", base)
	}
	elem := base.Elem()
	switch rank, unit := t.Vector.Rank()-len(Dims(elem)), rowBits(op, elem); {
	case op.Attr("masked") != nil:
		return op.Errorf("no longer takes 'masked'; use 'in_bounds'")
	case unit != 0 && rowBits(op, t.Vector)%unit != 0 || rank < 0:
		return op.Errorf("cannot make up %v from elements of type %v", t.Vector, elem)
	case t.Map.Dims != base.Rank() || t.Map.Symbols > 0 || len(t.Map.Results) != rank:
		return op.Errorf("needs a map from %d dimensions to %d, without symbols, but has %v", base.Rank(), rank, t.Map)
	case !isTransferMap(t, isRead):
		return op.Errorf("needs each result of its map to be another dimension, or 0 in a read, but has %v", t.Map)
	case len(t.InBounds) != rank:
		return op.Errorf("needs %d entries in 'in_bounds', but has %d", rank, len(t.InBounds))
	case t.Mask != nil && elem.IsVector():
		return op.Errorf("cannot have a mask, since the elements of %v are vectors", base)
	case t.Mask != nil && t.Mask.Type() != TransferMaskType(t.Vector, t.Map):
		return op.Errorf("needs a mask of type %v, but has %v", TransferMaskType(t.Vector, t.Map), t.Mask.Type())
	case isRead && (op.Input("padding").Type() != elem || elem.IsComplex() || elem.IsMemRef()):
		return op.Errorf("needs padding that is an element of both %v and a vector, but has %v", base, op.Input("padding").Type())
	case !isRead:
		return cmp.Or(iface.VerifyIndices(op, base, t.Indices), iface.VerifyDestinations(op))
	}
	return iface.VerifyIndices(op, base, t.Indices)
}

func isTransferMap(t Transfer, mayBroadcast bool) bool {
	for i, e := range t.Map.Results {
		if picks := e.IsDim(int(e.Value)) && t.Map.ResultOf(int(e.Value)) == i; !picks && (!mayBroadcast || !e.IsConst(0)) {
			return false
		}
	}
	return true
}

func verifyTypeCast(op *ir.Op) error {
	from, to := op.Operand(0).Type(), op.Type()
	flat := func(t *ir.Type) *ir.Type {
		shape := slices.Clone(t.Shape())
		for _, dim := range Dims(t.Elem()) {
			shape = append(shape, dim.Size)
		}
		return ir.MemRef(shape, t.Elem().Elem(), nil, t.MemorySpace())
	}
	strides, offset, _ := from.Strides()
	if !to.HasIdentityLayout() || offset != 0 || !slices.Equal(strides, ir.RowMajorStrides(from.Shape())) {
		return op.Errorf("needs %v and %v to have the identity layout", from, to)
	}
	if flat(from) != flat(to) {
		return op.Errorf("needs %v and %v to hold the same scalars, in the same shape and memory space", from, to)
	}
	return nil
}
