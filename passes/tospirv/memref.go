package tospirv

import (
	"strconv"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

var memRefRules = []rule{
	{"memref.alloc memref.alloca", computed(allocate)},
	{"memref.dealloc", func(e emitter, op *ir.Op, in []*ir.Value) bool {
		return canAllocate(op.Operand(0).Type(), "Workgroup") && e.Erase(op)
	}},
	{"memref.load", computed(load)},
	{"memref.store", lowerStore},
	{"memref.atomic_rmw", computed(update)},
	{"memref.cast memref.reinterpret_cast", computed(view)},
	{"memref.memory_space_cast", computed(changeSpace)},
	{"memref.extract_aligned_pointer_as_index", computed(func(e emitter, _ *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
		return e.Value("spirv.ConvertPtrToU", t, in...)
	})},
}

func canAllocate(t *ir.Type, class string) bool {
	return t.IsStatic() && t.MemorySpace().EnumText() == class && t.Elem().Elem() != ir.Index && !t.Elem().IsComplex()
}

func allocate(e emitter, op *ir.Op, t *ir.Type, _ []*ir.Value) *ir.Value {
	if !canAllocate(op.Type(), entry("alloc:Workgroup alloca:Function", shortName(op))) {
		e.Decline("'memref.alloc' needs Workgroup memory and 'memref.alloca' Function memory, of a static shape")
		return nil
	}
	return e.variable(op, t)
}

// variable builds memory of a function's own, or else of the workgroup.
func (e emitter) variable(op *ir.Op, ptr *ir.Type) *ir.Value {
	switch {
	case spirv.StorageClass(ptr).EnumText() == "Function":
		return spirv.Variable(&e.Builder, spirv.Pointee(ptr))
	case !e.AllowsIn(ptr, ""):
		return nil
	}
	return e.global(op, func(table *ir.Op) *ir.Op {
		return spirv.Global(&e.Builder, "__workgroup_mem__"+strconv.Itoa(e.globals[table]), ptr)
	})
}

// place is an element of a buffer: the indices that lead to it, of which the last is its position.
type place struct {
	base    *ir.Value
	indices []*ir.Value
	// bits is the size of the element, and word the type that it is kept in.
	bits int64
	word *ir.Type
}

// locate finds the element of a memref of type t, given the converted memref and indices.
func (e emitter) locate(t *ir.Type, in []*ir.Value) (p place, ok bool) {
	strides, offset, ok := t.Strides()
	if !ok || offset == ir.Dynamic || ir.CountDynamic(strides) > 0 || t.MemorySpace().EnumText() == "Image" {
		return p, e.Decline("SPIR-V passes a buffer without its layout, so the strides and offset must be static")
	}
	var zero *ir.Value
	if !e.Has("Kernel") {
		zero = e.number(e.index, 0)
	}
	position := zero
	if zero == nil || len(strides) > 0 || offset != 0 {
		position = e.number(e.index, offset)
	}
	for i, stride := range strides {
		position = e.folded("IAdd", e.folded("IMul", in[1+i], e.number(e.index, stride)), position)
	}
	p = place{base: in[0], indices: ir.List(position), bits: e.bitsOf(t.Elem()), word: spirv.Pointee(in[0].Type())}
	if p.word.Is(spirv.StructName) {
		p.indices, p.word = ir.List(zero, position), spirv.MemberAt(p.word, 0)
	}
	if p.word.Def() != nil {
		p.word = spirv.MemberAt(p.word, 0)
	}
	if t.Elem() == ir.I1 {
		p.bits = e.boolBits
	}
	// Only integers can be taken out of a wider word.
	return p, p.bits == e.bitsOf(p.word) || t.Elem().IsInt() && len(p.indices) == 2 ||
		e.Decline("the target cannot store "+t.Elem().String()+" in this storage class")
}

// packing returns how many elements share a word.
func (e emitter) packing(p place) int64 { return e.bitsOf(p.word) / p.bits }

// address builds the pointer to the word that holds an element.
func (e emitter) address(p place) *ir.Value {
	switch n := e.packing(p); {
	case n > 1:
		return spirv.AccessChain(&e.Builder, p.base, p.indices[0], e.folded("SDiv", p.indices[1], e.number(e.index, n)))
	case spirv.Pointee(p.base.Type()) == p.word:
		return e.Value("spirv.PtrAccessChain", p.base.Type(), p.base, p.indices[0])
	}
	return spirv.AccessChain(&e.Builder, p.base, p.indices...)
}

// shift builds the number of bits below an element in its word.
func (e emitter) shift(p place) *ir.Value {
	n, bits := e.number(e.index, e.packing(p)), e.number(e.index, p.bits)
	return e.folded("IMul", e.folded("UMod", p.indices[1], n), bits)
}

// access returns the attributes that say how op loads or stores through ptr.
func (e emitter) access(op *ir.Op, ptr *ir.Value) []ir.Named {
	var alignment *ir.Attr
	how := int64(0)
	if given := op.Attr("alignment"); given != nil {
		alignment = ir.Integer(ir.I32, given.Int64())
	} else if t := ptr.Type(); spirv.StorageClass(t).EnumText() == "PhysicalStorageBuffer" {
		alignment = ir.Integer(ir.I32, e.bitsOf(spirv.Pointee(t).Elem())/8)
	}
	if alignment != nil {
		how = spirv.Case("memory_access", "Aligned").EnumValue()
	}
	if op.Attr("nontemporal") == ir.True {
		how |= spirv.Case("memory_access", "Nontemporal").EnumValue()
	}
	if how == 0 {
		return nil
	}
	return ir.List(ir.With("memory_access", ir.LookupAttr("spirv.memory_access").Attr(ir.Integer(ir.I64, how))), ir.With("alignment", alignment))
}

func load(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	if op.Operand(0).Type().MemorySpace().EnumText() == "Image" {
		return fetch(e, op, t, in)
	}
	p, ok := e.locate(op.Operand(0).Type(), in)
	if !ok {
		return nil
	}
	ptr := e.address(p)
	v := spirv.Load(&e.Builder, ptr, e.access(op, ptr)...)
	if e.packing(p) > 1 {
		v = e.folded("ShiftRightArithmetic", v, e.shift(p))
		v = e.folded("BitwiseAnd", v, e.number(p.word, 1<<p.bits-1))
		spare := e.number(p.word, int64(p.word.Width())-p.bits)
		if v = e.folded("ShiftRightArithmetic", e.folded("ShiftLeftLogical", v, spare), spare); t == ir.I1 {
			return e.eval("IEqual(x, 1)", v)
		}
	}
	if t == ir.I1 {
		return e.eval("INotEqual(x, 0)", v)
	}
	return e.fit(v, t, e.packing(p) == 1)
}

// fit converts a number between the types that it has in memory and as a value.
func (e emitter) fit(v *ir.Value, t *ir.Type, signed bool) *ir.Value {
	switch {
	case v.Type() == t:
		return v
	case t.Elem().IsFloat():
		return e.Value("spirv.FConvert", t, v)
	case signed:
		return e.resize(v, t, "S")
	}
	return e.resize(v, t, "U")
}

func lowerStore(e emitter, op *ir.Op, in []*ir.Value) bool {
	p, ok := e.locate(op.Operand(1).Type(), in[1:])
	if !ok {
		return false
	}
	v := in[0]
	word := func() *ir.Value {
		if v.Type() == ir.I1 {
			return e.OrFold(e.fromBool(v, p.word, 1))
		}
		return e.fit(v, p.word, false)
	}
	if e.packing(p) == 1 {
		ptr := e.address(p)
		e.Op("spirv.Store", nil, ir.List(ptr, word()), e.access(op, ptr)...)
		return e.Replace(op)
	}
	// Other threads may be storing to the rest of the word.
	shift, mask := e.shift(p), e.number(p.word, 1<<p.bits-1)
	others, bits := e.folded("Not", e.folded("ShiftLeftLogical", mask, shift)), word()
	if v.Type() != ir.I1 {
		bits = e.folded("BitwiseAnd", bits, mask)
	}
	bits = e.folded("ShiftLeftLogical", bits, shift)
	ptr := e.address(p)
	return e.atomic("AtomicAnd", ptr, others) != nil && e.atomic("AtomicOr", ptr, bits) != nil && e.Replace(op)
}

func (e emitter) atomic(name string, ptr, v *ir.Value) *ir.Value {
	scope := entry("StorageBuffer:Device Workgroup:Workgroup", spirv.StorageClass(ptr.Type()).EnumText())
	if scope == "" || name == "" {
		return nil
	}
	return e.ValueWith("spirv."+name, v.Type(), ir.List(ptr, v),
		ir.With("memory_scope", spirv.Case("scope", scope)), ir.With("semantics", spirv.Case("memory_semantics", "AcquireRelease")))
}

func update(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	const atomics = "addi:AtomicIAdd maxs:AtomicSMax maxu:AtomicUMax mins:AtomicSMin minu:AtomicUMin ori:AtomicOr andi:AtomicAnd"
	if p, ok := e.locate(op.Operand(1).Type(), in[1:]); ok && e.packing(p) == 1 && p.word == t {
		return e.atomic(entry(atomics, op.Enum("kind")), e.address(p), in[0])
	}
	return nil
}

// view reuses a pointer, moved on by an offset that the new type does not apply by itself.
func view(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	_, from, _ := op.Operand(0).Type().Strides()
	_, to, _ := op.Type().Strides()
	if in[0].Type() != t || from == ir.Dynamic && (to != ir.Dynamic || !op.Is("memref.cast")) {
		return nil // the pointer may have been moved already
	}
	if op.Is("memref.cast") || to != ir.Dynamic {
		return in[0]
	}
	switch offset := iface.SliceOf(op).Offsets[0]; {
	case offset.Is(0):
		return in[0]
	case offset.Value == nil:
		return e.Value("spirv.InBoundsPtrAccessChain", t, in[0], e.number(e.index, offset.Number))
	}
	return e.Value("spirv.InBoundsPtrAccessChain", t, in[0], in[1])
}

func changeSpace(e emitter, _ *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	v, generic := in[0], spirv.Ptr(spirv.Pointee(t), spirv.Case("storage_class", "Generic"))
	if v.Type() != generic {
		v = e.Value("spirv.PtrCastToGeneric", generic, v)
	}
	if t != generic {
		v = e.Value("spirv.GenericCastToPtr", t, v)
	}
	return v
}
