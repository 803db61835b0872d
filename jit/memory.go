package jit

import (
	"math/bits"
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// Memory is laid out as on x86-64, so a pointer takes 8 bytes there.
var layout = dlti.Native()

func sizeOf(t *ir.Type) int64 { return layout.Measure(t).Stride() }

// moved returns a pointer plus a constant. A small step forward becomes part of the next access.
func (f *function) moved(pointer slot, by int64) slot {
	if pointer.local == none || by >= 0 && pointer.bits+uint64(by) < 1<<20 {
		pointer.bits = uint64(uint32(pointer.bits + uint64(by)))
		return pointer
	}
	return f.compute("add", "", pointer.t, pointer, constant(pointer.t, uint64(by)))
}

// access emits a load, or a store if it is given a slot.
func (f *function) access(t *ir.Type, pointer slot, stored ...slot) {
	offset := pointer.bits
	pointer.bits = 0
	f.push(pointer)
	f.push(stored...)
	opcodes := [2]byte{0x28, 0x36}
	switch k := kindOf(t); {
	case k == v128:
		f.with(prefixSIMD, ir.List(simdLoad, simdStore)[len(stored)], 0, int(offset))
		return
	case k != i32:
		opcodes = [2]byte{opcodes[0] + byte(i32-k), opcodes[1] + byte(i32-k)}
	case widthOf(t) <= 8:
		opcodes = [2]byte{0x2d, 0x3a}
	case widthOf(t) <= 16:
		opcodes = [2]byte{0x2f, 0x3b}
	}
	f.with(opcodes[len(stored)], 0, int(offset))
}

// eachPart visits the types of a value's slots, with their places in bits. Narrow lanes share a byte.
func (f *function) eachPart(t *ir.Type, at int64, visit func(t *ir.Type, bit int64, shares bool)) {
	switch chunk := chunkOf(t); {
	case isScalar(t):
		visit(t, at, false)
	case chunk != nil:
		for i := range f.parts(t) {
			visit(chunk, at+128*int64(i), false)
		}
	case t.IsVector():
		width := layout.Measure(t.Elem()).Bits
		if bits.OnesCount64(uint64(width)) != 1 {
			panic(unsupported("%v in memory", t))
		}
		for i := range members(t) {
			visit(t.Elem(), at+width*int64(i), width < 8)
		}
	case t.Is("llvm.struct"):
		for i, offset := range llvm.FieldOffsets(layout, t) {
			f.eachPart(llvm.Fields(t)[i], at+8*offset, visit)
		}
	default:
		for i, member := range members(t) {
			f.eachPart(member, at+8*sizeOf(member)*int64(i), visit)
		}
	}
}

func (f *function) load(t *ir.Type, pointer slot) (slots []slot) {
	f.eachPart(t, 0, func(t *ir.Type, bit int64, shares bool) {
		if f.access(t, f.moved(pointer, bit/8)); shares {
			f.integer(i32, bit%8)
			f.arithmetic(i32, "lshr")
		}
		if width := widthOf(t); t.IsVector() || width >= 8 && bits.OnesCount(uint(width)) == 1 {
			slots = append(slots, f.pop(t))
		} else {
			slots = append(slots, f.popWrapped(t))
		}
	})
	return slots
}

func (f *function) store(t *ir.Type, pointer slot, slots []slot) {
	var shared slot
	f.eachPart(t, 0, func(t *ir.Type, bit int64, shares bool) {
		s := slots[0]
		switch slots = slots[1:]; {
		case isPointer(t):
			s = f.resize(s, ir.I64, false)
		case shares:
			if s.t = ir.I8; bit%8 > 0 {
				s = f.compute("or", "", ir.I8, shared, f.compute("shl", "", ir.I8, s, constant(ir.I8, uint64(bit%8))))
			}
			shared = s
		}
		f.access(s.t, f.moved(pointer, bit/8), s)
	})
}

func (f *function) address(op *ir.Op) []slot {
	return f.laneByLane(op.Type(), op.Operands(), func(_ int, in []slot) slot {
		pointer, t, offset := in[0], op.Attr("elem_type").Type(), int64(0)
		for i, index := range llvm.GEPIndices(op) {
			s := constant(ir.I64, uint64(index.Const))
			if index.Value != nil {
				s, in = in[1], in[1:]
			}
			switch {
			case i > 0 && t.Is("llvm.struct"):
				offset, t = offset+llvm.FieldOffsets(layout, t)[s.bits], llvm.Fields(t)[s.bits]
				continue
			case i > 0 && t.IsVector():
				t = t.Elem()
			case i > 0:
				t = llvm.ArrayElem(t)
			}
			if s = f.resize(s, ir.I32, true); s.local == none {
				offset += int64(int32(s.bits)) * sizeOf(t)
			} else {
				pointer = f.compute("add", "", pointer.t, pointer, f.compute("mul", "", ir.I32, s, constant(ir.I32, uint64(sizeOf(t)))))
			}
		}
		return f.moved(pointer, offset)
	})
}

// allocate takes room on the stack, which grows down to address 0.
func (f *function) allocate(op *ir.Op) slot {
	size := f.compute("mul", "", ir.I64, f.resize(f.operand(op, 0), ir.I64, false), constant(ir.I64, uint64(sizeOf(op.Attr("elem_type").Type()))))
	f.with(opGlobalGet, stackGlobal)
	top := f.resize(f.pop(op.Type()), ir.I64, false)
	f.push(f.compute("icmp", "ugt", ir.I1, size, top))
	f.stopIf(outOfStack)
	rest := f.compute("and", "", ir.I64, f.compute("sub", "", ir.I64, top, size), constant(ir.I64, uint64(-max(op.Attr("alignment").Int64(), 16))))
	pointer := f.resize(rest, op.Type(), false)
	f.push(pointer)
	f.with(opGlobalSet, stackGlobal)
	return pointer
}

func (f *function) bitcast(op *ir.Op) []slot {
	from, to := op.Operand(0).Type(), op.Type()
	if from.IsVector() == to.IsVector() && widthOf(from.Elem()) == widthOf(to.Elem()) {
		return f.laneByLane(to, op.Operands(), func(_ int, in []slot) slot { return f.reinterpret(in[0], to.Elem()) })
	}
	f.with(opGlobalGet, stackGlobal)
	room := f.moved(f.pop(llvm.Ptr()), -max(sizeOf(from), sizeOf(to)))
	f.store(from, room, f.values[op.Operand(0)])
	return f.load(to, room)
}

// masked runs a load or a store for each lane that is set.
func (f *function) masked(name string, op *ir.Op) []slot {
	in, vector := op.Operands(), op.Operand(0)
	stores := len(op.Results()) == 0
	if stores {
		in = in[1:]
	} else {
		vector = op.Result()
	}
	t, lanes := vector.Type().Elem(), f.zero(vector.Type())
	if stores || len(in) > 2 {
		lanes = f.values[op.Operand(2*len(op.Results()))]
	}
	lanes = f.scalars(lanes)
	f.push(f.values[in[0]][0])
	cursor := f.pop(in[0].Type().Elem())
	for i, lane := range lanes {
		pointer := cursor
		if in[0].Type().IsVector() {
			pointer = f.values[in[0]][i]
		} else if name == "load" || name == "store" {
			pointer = f.moved(cursor, int64(i)*sizeOf(t))
		}
		f.push(lane)
		lanes[i] = f.pop(t)
		f.push(f.lane(f.values[in[1]], i))
		if f.emit(opIf, noResult); stores {
			f.store(t, pointer, lanes[i:i+1])
		} else {
			f.assign(lanes[i:i+1], f.load(t, pointer))
		}
		if name == "expandload" || name == "compressstore" {
			f.assign(ir.List(cursor), ir.List(f.moved(cursor, sizeOf(t))))
		}
		f.emit(opEnd)
	}
	return f.packed(vector.Type(), lanes)
}

// assign changes locals all at once.
func (f *function) assign(to, from []slot) {
	f.push(from...)
	for _, s := range slices.Backward(to) {
		f.with(opLocalSet, s.local)
	}
}

// bulk copies or fills bytes.
func (f *function) bulk(op *ir.Op, fills bool) {
	size := constant(ir.I32, uint64(op.Attr("len").Int64()))
	if len(op.Operands()) > 2 {
		size = f.resize(f.operand(op, 2), ir.I32, false)
	}
	if f.push(f.operand(op, 0), f.operand(op, 1), size); fills {
		f.with(prefixMisc, 11, 0)
	} else {
		f.with(prefixMisc, 10, 0, 0)
	}
}
