package spirv

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

func defineArithmetic(d *ir.Dialect) {
	extended := d.Ops("IAddCarry ISubBorrow SMulExtended UMulExtended")
	asm.Syntax(parseExtended, printExtended, extended...)
	asm.Syntax(parseUniform, printWithLastType, d.Ops("GL.FClamp GL.SClamp GL.UClamp GL.Fma")...)
	ir.VerifyHook.Set(verifyExtended, extended...)
	ir.VerifyHook.Set(func(op *ir.Op) error { return verifyResult(op, op.Operand(0).Type()) },
		d.Ops("ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical")...)
	ir.VerifyHook.Set(verifyScaling, d.Ops("VectorTimesScalar MatrixTimesScalar")...)
	ir.VerifyHook.Set(verifyDot, d.Ops("SDot SUDot UDot SDotAccSat SUDotAccSat UDotAccSat")...)
	ir.VerifyHook.Set(verifySelect, d.Op("Select"))
	ir.VerifyHook.Set(verifyFrexp, d.Op("GL.FrexpStruct"))
	ir.VerifyHook.Set(verifySameLanes, d.Op("GL.Ldexp"))
	ir.VerifyHook.Set(verifyConversion, d.Ops("ConvertFToS ConvertFToU ConvertSToF ConvertUToF FConvert SConvert UConvert")...)
	ir.VerifyHook.Set(verifyBitcast, d.Op("Bitcast"))
	ir.VerifyHook.Set(verifyAddressCast, d.Ops("ConvertPtrToU ConvertUToPtr")...)
	ir.VerifyHook.Set(verifyGenericCast, d.Ops("PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit")...)
}

func parseUniform(p *asm.Parser, s *ir.State) {
	operands := p.Operands()
	p.AttrDict(s)
	s.Types = ir.List(parseColonType(p))
	s.Operands = p.ResolveEach(operands, s.Types[0])
}

func printWithLastType(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Values(op.Operands())
	p.OpAttrs(op)
	printColonType(p, op.Operand(len(op.Operands())-1).Type())
}

// pair returns the members of a struct that has two, and otherwise nil.
func pair(t *ir.Type) (first, second *ir.Type) {
	if !t.Is(StructName) || MemberCount(t) != 2 {
		return nil, nil
	}
	return MemberAt(t, 0), MemberAt(t, 1)
}

func parseExtended(p *asm.Parser, s *ir.State) {
	p.AttrDict(s)
	operands, start := p.Operands(), p.Pos()
	s.Types = ir.List(parseColonType(p))
	first, _ := pair(s.Types[0])
	if first == nil {
		p.FailAt(start, "expected a struct with two members, but found %v", s.Types[0])
	}
	s.Operands = p.ResolveEach(operands, first)
}

func printExtended(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.OpAttrs(op)
	p.Values(op.Operands())
	printColonType(p, op.Type())
}

func verifyExtended(op *ir.Op) error {
	if first, second := pair(op.Type()); first != second || !ir.HaveTypes(op.Operands(), ir.List(first, second)) {
		return op.Errorf("needs both operands, and the two members of %v, to have one type", op.Type())
	}
	return nil
}

func verifyScaling(op *ir.Op) error {
	t, scalar := op.Operand(0).Type(), op.Operand(1).Type()
	if scalar != MemberAt(t, 0).Elem() {
		return op.Errorf("cannot scale %v by %v", t, scalar)
	}
	return verifyResult(op, t)
}

func verifyDot(op *ir.Op) error {
	switch factor, packed := op.Operand(0).Type(), op.Attr("format") != nil; {
	case factor.IsInt() != packed || packed && factor.Width() != 32:
		return op.Errorf("needs vectors without a format, or 32-bit integers with one, but has %v", factor)
	case bitsOf(factor) > bitsOf(op.Type()):
		return op.Errorf("needs a result at least as wide as %v, but has %v", factor, op.Type())
	}
	return nil
}

func verifySelect(op *ir.Op) error {
	if condition := op.Operand(0).Type(); condition.IsVector() && Lanes(condition) != Lanes(op.Type()) {
		return op.Errorf("needs a result with as many elements as %v, but has %v", condition, op.Type())
	}
	return nil
}

func verifyFrexp(op *ir.Op) error {
	t := op.Operand(0).Type()
	if first, second := pair(op.Type()); first != t || !second.Elem().IsInt() || second.Elem().Width() != 32 || Lanes(second) != Lanes(t) {
		return verifyResult(op, Struct(t, t.WithElem(ir.I32)))
	}
	return nil
}

func verifySameLanes(op *ir.Op) error {
	if a, b := op.Operand(0).Type(), op.Operand(1).Type(); Lanes(a) != Lanes(b) {
		return op.Errorf("needs %v and %v to have as many elements", a, b)
	}
	return nil
}

func verifyConversion(op *ir.Op) error {
	from, to := op.Operand(0).Type(), op.Type()
	if from.IsVector() != to.IsVector() || from.Def() != to.Def() || !slices.Equal(from.Shape(), to.Shape()) {
		return op.Errorf("converts each element, so it cannot turn %v into %v", from, to)
	}
	if from.Elem().IsFloat() == to.Elem().IsFloat() && from.Elem().Width() == to.Elem().Width() {
		return op.Errorf("must change the width, but turns %v into %v", from, to)
	}
	return nil
}

func verifyBitcast(op *ir.Op) error {
	if from, to := op.Operand(0).Type(), op.Type(); from == to || from.Is(PtrName) != to.Is(PtrName) || bitsOf(from) != bitsOf(to) {
		return op.Errorf("needs two different pointers, or two other different types of one size, but has %v and %v", from, to)
	}
	return nil
}

func verifyAddressCast(op *ir.Op) error {
	ptr, address := op.Operand(0).Type(), op.Type()
	if op.Is("spirv.ConvertUToPtr") {
		ptr, address = address, ptr
	}
	if !address.IsSignless() {
		return op.Errorf("needs a signless integer, but has %v", address)
	}
	if module := op.Inside("spirv.module"); module != nil {
		model := module.Enum("addressing_model")
		if model == "Logical" || model == "PhysicalStorageBuffer64" && !pointsInto(ptr, "PhysicalStorageBuffer") {
			return op.Errorf("needs a physical pointer, which %v is not under the %s addressing model", ptr, model)
		}
	}
	return nil
}

func verifyGenericCast(op *ir.Op) error {
	generic, specific := op.Operand(0).Type(), op.Type()
	if op.Is("spirv.PtrCastToGeneric") {
		generic, specific = specific, generic
	}
	if !pointsInto(generic, "Generic") || !pointsInto(specific, "Workgroup", "CrossWorkgroup", "Function") {
		return op.Errorf("needs %v to be Generic, and %v to be Workgroup, CrossWorkgroup or Function", generic, specific)
	}
	return verifyPointsTo(op, Pointee(op.Type()))
}
