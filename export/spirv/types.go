package spirv

import (
	"fmt"
	"slices"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// shared writes a type or constant unless the same words have been written.
// The new id goes at the given place among the operands.
func (w *writer) shared(name string, place int, operands ...uint32) uint32 {
	return w.once(fmt.Sprint(name, operands), func(id uint32) { w.sections[globals].add(name, slices.Insert(operands, place, id)...) })
}

// typeID returns the id of a type, or of void for nil.
func (w *writer) typeID(t *ir.Type) uint32 {
	if w.ids[t] == 0 {
		id := w.newType(t)
		w.ids[t] = id
	}
	return w.ids[t]
}

func (w *writer) resultType(results []*ir.Type) uint32 {
	return w.typeID(append(slices.Clip(results), nil)[0])
}

func (w *writer) newType(t *ir.Type) uint32 {
	declare := func(name string, operands ...uint32) uint32 { return w.shared("Type"+name, 0, operands...) }
	switch {
	case t == nil:
		return declare("Void")
	case t == ir.I1:
		return declare("Bool")
	case t.IsInt() && t.Sign() == ir.Signed:
		return declare("Int", uint32(t.Width()), 1)
	case t.IsInt():
		return declare("Int", uint32(t.Width()), 0)
	case t == ir.BF16:
		return declare("Float", 16, number("f_p_encoding", "BFloat16KHR"))
	case spirv.IsScalar(t):
		return declare("Float", uint32(t.Width()))
	case t.IsVector():
		return declare("Vector", w.typeID(t.Elem()), uint32(t.NumElements()))
	case t.IsFunction():
		return declare("Function", append(ir.List(w.resultType(t.Results())), ir.Each(t.Inputs(), w.typeID)...)...)
	case t.Is(spirv.PtrName):
		return declare("Pointer", uint32(spirv.StorageClass(t).EnumValue()), w.pointee(t))
	case t.Is(spirv.MatrixName):
		return declare("Matrix", w.typeID(spirv.MemberAt(t, 0)), uint32(spirv.MemberCount(t)))
	case t.Is(spirv.ImageName):
		return declare("Image", w.literal(ir.Array(t.Params()...))...)
	case t.Is(spirv.SampledImageName):
		return declare("SampledImage", w.literal(t.Params()[0])...)
	case t.Is(spirv.CoopMatrixName):
		return declare("CooperativeMatrixKHR", w.typeID(t.Elem()), w.literal(t.Param("scope"))[0], w.integer(t.Shape()[0]), w.integer(t.Shape()[1]), w.literal(t.Params()[3])[0])
	case t.Is(spirv.ArrayName) || t.Is(spirv.RuntimeArrayName):
		return w.array(t)
	case !t.Is(spirv.StructName) || t.Param("members") == nil:
		w.unsupported(t)
	}
	return w.structure(t)
}

// pointee also marks the struct that a buffer is as a block.
func (w *writer) pointee(ptr *ir.Type) uint32 {
	t := spirv.Pointee(ptr)
	id := w.typeID(t)
	if t.Is(spirv.StructName) && t.Param("decorations") == nil && spirv.IsLaidOut(spirv.StorageClass(ptr).EnumText()) && !w.isNested(t) {
		w.once([2]any{"Block", t}, func(uint32) { w.decorate(id, "Block") })
	}
	return id
}

// isNested reports whether a struct has been seen inside another type, where no block may be.
func (w *writer) isNested(t *ir.Type) bool { return w.ids[[2]any{"member", t}] != 0 }

func (w *writer) member(t *ir.Type) uint32 {
	if t.Is(spirv.StructName) {
		w.once([2]any{"member", t}, nil)
	}
	return w.typeID(t)
}

func (w *writer) array(t *ir.Type) uint32 {
	name, operands := "TypeRuntimeArray", ir.List(w.fresh(), w.member(spirv.MemberAt(t, 0)))
	if t.Is(spirv.ArrayName) {
		name, operands = "TypeArray", append(operands, w.integer(spirv.MemberCount(t)))
	}
	if stride := t.Param("stride").Int64(); stride != 0 {
		w.decorate(operands[0], "ArrayStride", uint32(stride))
	}
	w.sections[globals].add(name, operands...)
	return operands[0]
}

func (w *writer) structure(t *ir.Type) uint32 {
	operands := ir.List(w.fresh())
	for i, member := range t.Param("members").Elems() {
		operands = append(operands, w.member(member.Type()))
		if offsets := t.Param("offsets").Ints(); offsets != nil {
			w.sections[decorations].add("MemberDecorate", operands[0], uint32(i), number("decoration", "Offset"), uint32(offsets[i]))
		}
		for _, decoration := range iface.DictAt(t.Param("memberDecorations"), i).Elems() {
			w.sections[decorations].add("MemberDecorate", append(ir.List(operands[0], uint32(i)), w.literal(decoration)...)...)
		}
	}
	for _, decoration := range t.Param("decorations").Elems() {
		w.sections[decorations].add("Decorate", append(operands[:1:1], w.literal(decoration)...)...)
	}
	w.sections[globals].add("TypeStruct", operands...)
	return operands[0]
}

// scalar returns the instruction and the words for a number.
func scalar(value *ir.Attr) (name string, words []uint32) {
	t, bits := value.Type(), uint64(value.Int().Resize(64, value.Type().IsInt() && value.Type().Sign() == ir.Signed).Int64())
	switch value {
	case ir.True:
		return "ConstantTrue", nil
	case ir.False:
		return "ConstantFalse", nil
	}
	return "Constant", ir.List(uint32(bits), uint32(bits>>32))[:(t.Width()+31)/32]
}

func (w *writer) integer(n int64) uint32 { return w.constant(ir.Integer(ir.I32, n), ir.I32) }

func (w *writer) constant(value *ir.Attr, t *ir.Type) uint32 {
	key := [2]any{value, t}
	if w.ids[key] == 0 {
		id := w.newConstant(value, t, new(int))
		w.ids[key] = id
	}
	return w.ids[key]
}

// newConstant takes what t holds from value. If that has elements, they start at next.
func (w *writer) newConstant(value *ir.Attr, t *ir.Type, next *int) uint32 {
	operands := ir.List(w.typeID(t))
	switch {
	case value.IsElements() && value.Kind() != ir.DenseAttr:
		w.unsupported("elements that are not dense")
	case value.Kind() == ir.ArrayAttr:
		for _, part := range value.Elems() {
			operands = append(operands, w.constant(part, spirv.MemberAt(t, 0)))
		}
	case t.Is(spirv.CoopMatrixName):
		operands = append(operands, w.constant(value.At(0), t.Elem()))
	case !spirv.IsScalar(t):
		for range min(spirv.MemberCount(t), 1<<16) {
			operands = append(operands, w.newConstant(value, spirv.MemberAt(t, 0), next))
		}
	case value.IsElements():
		*next++
		return w.constant(value.At(*next-1), t)
	default:
		name, words := scalar(value)
		return w.shared(name, 1, append(operands, words...)...)
	}
	return w.shared("ConstantComposite", 1, operands...)
}
