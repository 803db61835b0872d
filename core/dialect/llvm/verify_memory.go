package llvm

import (
	"cmp"
	"math/bits"
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
)

func defineMemoryRules(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyAlloca, d.Op("alloca"))
	ir.VerifyHook.Set(verifyLoad, d.Op("load"))
	ir.VerifyHook.Set(verifyStore, d.Op("store"))
	ir.VerifyHook.Set(verifyGEP, d.Op("getelementptr"))
	ir.VerifyHook.Set(verifyAtomicRMW, d.Op("atomicrmw"))
	ir.VerifyHook.Set(verifyCmpXchg, d.Op("cmpxchg"))
	ir.VerifyHook.Set(verifyFence, d.Op("fence"))
	ir.VerifyHook.Set(verifyGather, d.Op("intr.masked.gather"))
	ir.VerifyHook.Set(verifyScatter, d.Op("intr.masked.scatter"))
	ir.VerifyHook.Set(verifyDereferenceable, d.Op("inttoptr"))
	ir.EffectsHook.Set(accessEffects(ir.Read), d.Op("load"))
	ir.EffectsHook.Set(accessEffects(ir.Write), d.Op("store"))
	ir.EffectsHook.Set(asmEffects, d.Op("inline_asm"))
}

// A volatile or ordered access may let other threads change any memory.
func accessEffects(kind ir.EffectKind) func(*ir.Op) []ir.Effect {
	return func(op *ir.Op) []ir.Effect {
		effects := []ir.Effect{{Kind: kind, On: op.Input("addr")}}
		if op.Attr("volatile_") != nil || isOrdered(op.Enum("ordering")) {
			effects = append(effects, ir.Effect{Kind: ir.Write}, ir.Effect{Kind: ir.Read})
		}
		return effects
	}
}

func asmEffects(op *ir.Op) []ir.Effect {
	if op.Attr("has_side_effects") == nil {
		return nil
	}
	return []ir.Effect{{Kind: ir.Write}, {Kind: ir.Read}}
}

func isOrdered(ordering string) bool { return ordering != "not_atomic" && ordering != "unordered" }

func verifyAlloca(op *ir.Op) error {
	if elem := op.Attr("elem_type").Type(); isTargetOutside(elem, "spirv.", "aarch64.svcount") {
		return op.Errorf("cannot put %v on the stack", elem)
	}
	return nil
}

func verifyLoad(op *ir.Op) error {
	if err := verifyDereferenceable(op); err != nil {
		return err
	}
	return verifyAccess(op, op.Type(), "release")
}

func verifyDereferenceable(op *ir.Op) error {
	if op.Attr("dereferenceable") != nil && !op.Type().Is(PtrName) {
		return op.Errorf("is marked dereferenceable, so must give a pointer, but gives %v", op.Type())
	}
	return nil
}

func verifyStore(op *ir.Op) error { return verifyAccess(op, op.Operand(0).Type(), "acquire") }

func verifyAccess(op *ir.Op, t *ir.Type, senseless string) error {
	switch ordering := op.Enum("ordering"); {
	case !isLoadable(t):
		return op.Errorf("needs a type that has a size, but has %v", t)
	case ordering == "not_atomic":
		if op.Attr("syncscope") != nil {
			return op.Errorf("has a syncscope, but is not atomic")
		}
	case !isAtomicType(op, t):
		return notAtomic(op, t)
	case ordering == senseless || ordering == "acq_rel":
		return op.Errorf("cannot have the ordering %s", ordering)
	case op.Attr("alignment") == nil:
		return op.Errorf("is atomic, so needs an alignment")
	}
	return nil
}

func isAtomicType(op *ir.Op, t *ir.Type) bool {
	if !t.IsInt() && !t.Is(PtrName) && !IsFloat(t) {
		return false
	}
	width := dlti.LayoutAt(op).Measure(t).Bits
	return width >= 8 && bits.OnesCount64(uint64(width)) == 1
}

func notAtomic(op *ir.Op, t *ir.Type) error {
	return op.Errorf("needs an integer, float or pointer of 8, 16, 32, ... bits to be atomic, but has %v", t)
}

func verifyAtomicRMW(op *ir.Op) error {
	switch kind, t := op.Enum("bin_op"), op.Input("val").Type(); {
	case kind[0] == 'f':
		if !IsFloat(t.Elem()) || t.Scalable() != 0 {
			return op.Errorf("needs floats for %s, but has %v", kind, t)
		}
	case kind == "xchg":
		if !isAtomicType(op, t) {
			return notAtomic(op, t)
		}
	case !t.IsInt() || !slices.Contains([]int{8, 16, 32, 64}, t.Width()):
		return op.Errorf("needs an integer of 8, 16, 32 or 64 bits for %s, but has %v", kind, t)
	}
	return verifyOrdered(op, "ordering")
}

func verifyOrdered(op *ir.Op, name string) error {
	if ordering := op.Enum(name); !isOrdered(ordering) {
		return op.Errorf("needs %s to be monotonic or stronger, but it is %s", name, ordering)
	}
	return nil
}

func verifyCmpXchg(op *ir.Op) error {
	if t := op.Input("val").Type(); !isAtomicType(op, t) {
		return notAtomic(op, t)
	}
	if failure := op.Enum("failure_ordering"); failure == "release" || failure == "acq_rel" {
		return op.Errorf("writes nothing on failure, so cannot have the ordering %s then", failure)
	}
	return cmp.Or(verifyOrdered(op, "success_ordering"), verifyOrdered(op, "failure_ordering"))
}

func verifyFence(op *ir.Op) error {
	if ordering := op.Enum("ordering"); !isOrdered(ordering) || ordering == "monotonic" {
		return op.Errorf("needs the ordering acquire, release, acq_rel or seq_cst, but has %s", ordering)
	}
	return nil
}

func verifyGEP(op *ir.Op) error {
	constants, dynamic := op.Attr("rawConstantIndices").Ints(), 0
	for _, index := range constants {
		if index == dynamicIndex {
			dynamic++
		}
	}
	if values := len(op.Operands()) - 1; dynamic != values {
		return op.Errorf("marks %d indices as values, but has %d values for them", dynamic, values)
	}
	if op.Enum("noWrapFlags") == "inbounds_flag" {
		return op.Errorf("cannot have inbounds_flag alone; write inbounds")
	}
	t := op.Attr("elem_type").Type()
	for i := 1; i < len(constants); i++ {
		switch {
		case t.IsVector():
			t = t.Elem()
		case t.Is(ArrayName):
			t = ArrayElem(t)
		case !t.Is(StructName):
			return op.Errorf("has index #%d into %v, which has no members", i, t)
		case constants[i] == dynamicIndex:
			return op.Errorf("needs index #%d to be a constant, since it picks a field of %v", i, t)
		case MemberAt(t, constants[i]) == nil:
			return op.Errorf("has index #%d, but %v has no field %d", i, t, constants[i])
		default:
			t = MemberAt(t, constants[i])
		}
	}
	return nil
}

func verifyGather(op *ir.Op) error { return verifyPointerPerLane(op, op.Type()) }

func verifyScatter(op *ir.Op) error { return verifyPointerPerLane(op, op.Input("value").Type()) }

func verifyPointerPerLane(op *ir.Op, data *ir.Type) error {
	if pointers := op.Input("ptrs").Type(); pointers != data.WithElem(pointers.Elem()) {
		return op.Errorf("needs one pointer for each element of %v, but has %v", data, pointers)
	}
	return nil
}
