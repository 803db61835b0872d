package interp

import (
	"slices"

	"mlirplay/core/ir"
)

// Convert returns v, of type from, as the type that a lowering puts in its
// place, or the other way round.
func (m *Machine) Convert(v Value, from, to *ir.Type) Value {
	if _, pending := v.Ref.(Fields); pending && from.IsMemRef() && to.Is("llvm.struct") {
		return v
	} else if from.IsMemRef() {
		v = m.settled(v, from)
	}
	a := v.Array()
	switch {
	case from == to:
		return v
	case v.Taint() != nil:
		return m.Uniform(to, v)
	case from.IsMemRef() && to.Is("llvm.struct"):
		return m.toDescriptor(a, from.IsRanked())
	case from.Is("llvm.struct") && to.IsMemRef():
		if memref := m.fromDescriptor(v, to); to.IsRanked() || memref.Taint() == nil || v.Ref == nil {
			return memref
		}
		return v // see settled
	case from.IsMemRef() && to.Is("llvm.ptr"):
		return Value{Bits: a.Address()}
	case from.Is("llvm.ptr") && to.IsMemRef() && to.IsStatic():
		b, at := m.Resolve(v.Bits)
		return ArrayAt(m.Layout(to.Elem()), b, at, to.Shape()).Value()
	case from.IsTensor() && to.IsMemRef():
		return m.Materialise(Heap, a, to, m.top.Site.Op).Value()
	case from.IsMemRef() && to.IsTensor():
		return m.convertArray(m.Clone(m.Access(a, Reading)), to).Value()
	case a != nil && to.IsShaped():
		return m.convertArray(a, to).Value()
	case from.IsVector() && to.Is("llvm.array"):
		return m.vectorToRows(a, m.Layout(to))
	case from.Is("llvm.array") && to.IsVector():
		return m.rowsToVector(v, to).Value()
	case from.IsComplex() && to.Is("llvm.struct"):
		parts := m.NewArray(from.Part(), []int64{2})
		parts.SplitBits(v, m.Layout(from).Width)
		return Value{Ref: Fields{parts.At(0), parts.At(1)}}
	case from.Is("llvm.struct") && to.IsComplex():
		return m.ArrayOf(to.Part(), []int64{2}, []Value{v.Field(0), v.Field(1)}).JoinBits()
	case !from.IsShaped() && !to.IsShaped():
		before, after := m.Layout(from).Width, m.Layout(to).Width
		if before > 0 && before == after || from.IsIntOrIndex() && to.IsIntOrIndex() && (from == ir.Index || to == ir.Index) {
			return Number(v.Number(before).SExt(after))
		}
	}
	panic(Unsupported("a conversion from %v to %v", from, to))
}

// settled returns v, a memref of type t, as an array or a taint. A lowering may
// cast an unranked descriptor before it fills in the memory behind that, so
// until then the memref holds the descriptor's fields.
func (m *Machine) settled(v Value, t *ir.Type) Value {
	if _, pending := v.Ref.(Fields); pending {
		return m.fromDescriptor(v, t)
	}
	return v
}

func (m *Machine) convertArray(a *Array, to *ir.Type) *Array {
	if to.IsVector() {
		a = m.Reshape(a, to.Shape())
	}
	m.Fits(a, to)
	if elem := m.Layout(to.Elem()); elem.Width == a.Elem.Width && elem.Size == a.Elem.Size {
		return a.As(elem)
	} else if to.IsMemRef() {
		panic(Unsupported("a conversion of memory from %v to %v", a.Type(), to.Elem()))
	}
	return m.Generate(to.Elem(), a.Shape, func(index []int64) Value { return m.Convert(a.Get(index...), a.Type(), to.Elem()) })
}

func (m *Machine) vectorToRows(a *Array, to *Layout) Value {
	if to.Type.IsVector() {
		return m.convertArray(a, to.Type).Value()
	}
	rows := make(Fields, to.count)
	for i := range rows {
		rows[i] = m.vectorToRows(a.Sub(int64(i)), to.members[0])
	}
	return Value{Ref: rows}
}

func (m *Machine) rowsToVector(rows Value, to *ir.Type) *Array {
	vector := m.NewArray(to.Elem(), to.Shape())
	for index := range Indices(to.Shape()[:to.Rank()-1]) {
		row, dst := rows, vector.Sub(index...)
		for _, i := range index {
			row = row.Field(int(i))
		}
		if row.Array() == nil {
			row = m.Splat(to.Elem(), dst.Shape, row).Value()
		}
		m.Copy(dst, m.convertArray(row.Array(), to.WithShape(dst.Shape)))
	}
	return vector
}

// toDescriptor returns the struct that stands for a memref in the llvm dialect.
func (m *Machine) toDescriptor(a *Array, ranked bool) Value {
	descriptor := descriptorOf(slices.Concat(
		[]Value{{Bits: a.Buf.Address()}, {Bits: a.Address()}, Int(a.Offset)}, ir.Each(a.Shape, Int), ir.Each(a.Strides, Int)))
	if ranked {
		return descriptor
	}
	layout := m.descriptorLayout(len(a.Shape))
	b := m.Allocate(Stack, layout.Size, m.top.Site.Op)
	layout.Write(b, 0, descriptor)
	return Value{Ref: Fields{Int(int64(len(a.Shape))), {Bits: b.Address()}}}
}

// descriptorOf builds a descriptor from the list that a function call passes for it.
func descriptorOf(list []Value) Value {
	if len(list) == 2 {
		return Value{Ref: Fields(list)}
	}
	rank := (len(list) - 3) / 2
	return Value{Ref: Fields{list[0], list[1], list[2], {Ref: Fields(list[3 : 3+rank])}, {Ref: Fields(list[3+rank:])}}}
}

// ListLength returns how many values a lowered function call passes for one of type t.
func ListLength(t *ir.Type) int {
	switch {
	case !t.IsMemRef() && !t.IsTensor():
		return 1
	case !t.IsRanked():
		return 2
	}
	return 3 + 2*t.Rank()
}

// FromList returns the memref that a lowered function call passes as a list.
func (m *Machine) FromList(list []Value, t *ir.Type) Value {
	return m.fromDescriptor(descriptorOf(list), t)
}

// ToList undoes FromList.
func (m *Machine) ToList(a *Array, t *ir.Type) []Value {
	fields := m.toDescriptor(a, t.IsRanked()).Ref.(Fields)
	if !t.IsRanked() {
		return fields
	}
	return slices.Concat(fields[:3], fields[3].Ref.(Fields), fields[4].Ref.(Fields))
}

// fromDescriptor undoes toDescriptor. A tainted field taints the whole memref.
func (m *Machine) fromDescriptor(v Value, t *ir.Type) Value {
	if t.IsRanked() {
		return m.fromRanked(v, m.Layout(t.Elem()), t.Rank())
	}
	if v.Field(0).Ref != nil || v.Field(1).Ref != nil {
		return Value{Ref: firstTaint(v.Field(0), v.Field(1))}
	}
	return m.LoadDescriptor(v.Field(1).Bits, m.Layout(t.Elem()), int64(v.Field(0).Bits))
}

// LoadDescriptor returns the memref whose ranked descriptor lies at an address.
func (m *Machine) LoadDescriptor(address uint64, elem *Layout, rank int64) Value {
	if rank < 0 || rank > 1<<16 {
		panic(m.Undefined("invalid descriptor", "the rank is %d", rank))
	}
	b, at := m.Resolve(address)
	return m.fromRanked(m.Load(m.descriptorLayout(int(rank)), b, at), elem, int(rank))
}

func (m *Machine) fromRanked(v Value, elem *Layout, rank int) Value {
	taint := firstTaint(v.Field(1), v.Field(2))
	a := &Array{Elem: elem, Offset: int64(v.Field(2).Bits), Shape: make([]int64, rank), Strides: make([]int64, rank)}
	for dim := 0; dim < rank && taint == nil; dim++ {
		size, stride := v.Field(3).Field(dim), v.Field(4).Field(dim)
		a.Shape[dim], a.Strides[dim], taint = int64(size.Bits), int64(stride.Bits), firstTaint(size, stride)
	}
	if taint != nil {
		return Value{Ref: taint}
	}
	m.CheckShape(a.Shape)
	a.Buf, a.Base = m.Resolve(v.Field(1).Bits)
	return a.Value()
}

func firstTaint(values ...Value) *Taint {
	for _, v := range values {
		if taint := v.Taint(); taint != nil {
			return taint
		}
	}
	return nil
}

// Bitcast returns what is read as one type from memory that was written as another.
func (m *Machine) Bitcast(v Value, from, to *ir.Type) Value {
	before, after := m.Layout(from), m.Layout(to)
	b := m.NewArray(ir.I8, []int64{max(before.Size, after.Size)}).Buf
	before.Write(b, 0, v)
	return after.Read(b, 0)
}
