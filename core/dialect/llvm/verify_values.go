package llvm

import (
	"slices"

	"mlirplay/core/ir"
)

func defineValueRules(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyConstant, d.Op("mlir.constant"))
	ir.VerifyHook.Set(verifyZero, d.Op("mlir.zero"))
	ir.VerifyHook.Set(verifyExtension, d.Ops("sext zext")...)
	ir.VerifyHook.Set(verifyBitcast, d.Op("bitcast"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return verifyMember(op, op.Type()) }, d.Op("extractvalue"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return verifyMember(op, op.Operand(1).Type()) }, d.Op("insertvalue"))
	ir.VerifyHook.Set(verifyShuffle, d.Op("shufflevector"))
	ir.VerifyHook.Set(verifyVectorSizes, d.Ops("intr.vector.insert intr.vector.extract")...)
	ir.VerifyHook.Set(verifySincos, d.Op("intr.sincos"))
	ir.VerifyHook.Set(verifyInlineAsm, d.Op("inline_asm"))
	for _, name := range [...]string{"undef", "poison", "zero"} {
		ir.ConstantHook.Set(func(*ir.Op) *ir.Attr { return ir.LookupAttr("llvm." + name).Attr() }, d.Op("mlir."+name))
	}
}

func verifyExtension(op *ir.Op) error {
	from, to := op.Operand(0).Type(), op.Type()
	if from.WithElem(to.Elem()) != to {
		return op.Errorf("must keep the shape, but turns %v into %v", from, to)
	}
	if to.Elem().Width() <= from.Elem().Width() {
		return op.Errorf("must make integers wider, but turns %v into %v", from, to)
	}
	return nil
}

func verifyBitcast(op *ir.Op) error {
	switch from, to := op.Operand(0).Type(), op.Type(); {
	case !from.Elem().Is(PtrName) && !to.Elem().Is(PtrName):
	case from.Elem().Is(PtrName) != to.Elem().Is(PtrName) || from.IsVector() != to.IsVector():
		return op.Errorf("can cast a pointer only to a pointer, and a vector of them to a vector of them, but turns %v into %v", from, to)
	case from.Elem() != to.Elem():
		return op.Errorf("cannot turn %v into %v; 'llvm.addrspacecast' can", from, to)
	}
	return nil
}

func verifyMember(op *ir.Op, t *ir.Type) error {
	container, position := op.Operand(0).Type(), op.Attr("position").Ints()
	switch member := MemberAt(container, position...); {
	case member == nil:
		return op.Errorf("has the position %v, which %v lacks", position, container)
	case member != t:
		return op.Errorf("has a value of type %v, but position %v of %v holds %v", t, position, container, member)
	}
	return nil
}

func verifyShuffle(op *ir.Op) error {
	if op.Operand(0).Type().Scalable() != 0 && slices.ContainsFunc(op.Attr("mask").Ints(), func(i int64) bool { return i != 0 }) {
		return op.Errorf("can only splat a scalable vector, so needs a mask of zeros")
	}
	return nil
}

func verifyVectorSizes(op *ir.Op) error {
	const mostBits = 1 << 17
	for _, t := range ir.List(op.Type(), op.Operand(0).Type(), op.Operands()[len(op.Operands())-1].Type()) {
		if ir.Product(append(ir.List(int64(t.Elem().Width())), t.Shape()...)) > mostBits {
			return op.Errorf("takes vectors of at most %d bits, but has %v", mostBits, t)
		}
	}
	return nil
}

func verifySincos(op *ir.Op) error {
	if t := op.Operand(0).Type(); !op.Type().Is(StructName) || !slices.Equal(Fields(op.Type()), ir.List(t, t)) {
		return op.Errorf("must give %v, but gives %v", Struct(t, t), op.Type())
	}
	return nil
}

func verifyInlineAsm(op *ir.Op) error {
	if op.Enum("tail_call_kind") == "musttail" {
		return op.Errorf("cannot be musttail")
	}
	return nil
}
