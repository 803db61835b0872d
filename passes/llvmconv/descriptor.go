package llvmconv

import (
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// The fields of a ranked memref's descriptor.
const (
	allocatedField = iota
	alignedField
	offsetField
	sizesField
	stridesField
)

// Descriptor reads and builds the struct that a ranked memref becomes. Each
// setter replaces Value.
type Descriptor struct {
	e     Emitter
	Value *ir.Value
}

// Descriptor wraps a converted memref.
func (e Emitter) Descriptor(v *ir.Value) *Descriptor { return &Descriptor{e, v} }

// NewDescriptor starts a descriptor for the memref type t.
func (e Emitter) NewDescriptor(t *ir.Type) *Descriptor { return e.Descriptor(e.Poison(e.Type(t))) }

// Allocated reads the pointer that is to be freed.
func (d *Descriptor) Allocated() *ir.Value { return d.e.Extract(d.Value, allocatedField) }

// Aligned reads the pointer from which the offset counts.
func (d *Descriptor) Aligned() *ir.Value { return d.e.Extract(d.Value, alignedField) }

// Offset reads the offset, in elements.
func (d *Descriptor) Offset() *ir.Value { return d.e.Extract(d.Value, offsetField) }

// Size reads the size of a dimension.
func (d *Descriptor) Size(dim int) *ir.Value { return d.e.Extract(d.Value, sizesField, int64(dim)) }

// Sizes reads the array of all sizes.
func (d *Descriptor) Sizes() *ir.Value { return d.e.Extract(d.Value, sizesField) }

// Stride reads the stride of a dimension.
func (d *Descriptor) Stride(dim int) *ir.Value { return d.e.Extract(d.Value, stridesField, int64(dim)) }

func (d *Descriptor) set(v *ir.Value, position ...int64) { d.Value = d.e.Put(d.Value, v, position...) }

// SetAllocated sets what Allocated reads.
func (d *Descriptor) SetAllocated(v *ir.Value) { d.set(v, allocatedField) }

// SetAligned sets what Aligned reads.
func (d *Descriptor) SetAligned(v *ir.Value) { d.set(v, alignedField) }

// SetPointers sets both pointers.
func (d *Descriptor) SetPointers(allocated, aligned *ir.Value) {
	d.SetAllocated(allocated)
	d.SetAligned(aligned)
}

// SetOffset sets what Offset reads.
func (d *Descriptor) SetOffset(v *ir.Value) { d.set(v, offsetField) }

// SetSize sets what Size reads.
func (d *Descriptor) SetSize(dim int, v *ir.Value) { d.set(v, sizesField, int64(dim)) }

// SetStride sets what Stride reads.
func (d *Descriptor) SetStride(dim int, v *ir.Value) { d.set(v, stridesField, int64(dim)) }

// StaticDescriptor builds the descriptor of a memref that FitsBarePtr.
func (e Emitter) StaticDescriptor(t *ir.Type, allocated, aligned *ir.Value) *ir.Value {
	strides, offset, _ := t.Strides()
	d := e.NewDescriptor(t)
	d.SetPointers(allocated, aligned)
	d.SetOffset(e.Index(offset))
	for i, size := range t.Shape() {
		d.SetSize(i, e.Index(size))
		d.SetStride(i, e.Index(strides[i]))
	}
	return d.Value
}

// Unpack reads all the scalars in the descriptor of a memref of type t.
func (e Emitter) Unpack(t *ir.Type, descriptor *ir.Value) []*ir.Value {
	if !t.IsRanked() {
		return e.Members(descriptor, 2)
	}
	values := e.Members(descriptor, sizesField)
	for _, field := range [...]int64{sizesField, stridesField} {
		for i := range t.Rank() {
			values = append(values, e.Extract(descriptor, field, int64(i)))
		}
	}
	return values
}

// Repack is the reverse of Unpack.
func (e Emitter) Repack(t *ir.Type, values []*ir.Value) *ir.Value {
	if !t.IsRanked() {
		return e.Aggregate(e.Type(t), values...)
	}
	d := e.Descriptor(e.Aggregate(e.Type(t), values[:sizesField]...))
	for i := range t.Rank() {
		d.SetSize(i, values[sizesField+i])
		d.SetStride(i, values[sizesField+t.Rank()+i])
	}
	return d.Value
}

// packArgs builds a descriptor from what a function takes for a t, or returns
// nil if args are not that.
func (e Emitter) packArgs(t *ir.Type, args []*ir.Value) *ir.Value {
	switch {
	case !t.IsMemRef() || len(args) == 0:
	case len(args) == 1 && args[0].Type().Is(llvm.PtrName) && FitsBarePtr(t):
		return e.StaticDescriptor(t, args[0], args[0])
	case slices.Equal(ir.TypesOf(args), e.fields(t)):
		return e.Repack(t, args)
	}
	return nil
}

// FirstElement builds the address of the element at index zero of a memref of type t.
func (e Emitter) FirstElement(t *ir.Type, descriptor *ir.Value) *ir.Value {
	d := e.Descriptor(descriptor)
	base := d.Aligned()
	switch _, offset, _ := t.Strides(); offset {
	case 0:
		return base
	case ir.Dynamic:
		return e.Advance(e.Type(t.Elem()), base, d.Offset())
	default:
		return e.Advance(e.Type(t.Elem()), base, e.Index(offset))
	}
}

// Element builds the address of an element of a memref of type t. If the
// element must exist, the arithmetic is marked as not wrapping.
func (e Emitter) Element(t *ir.Type, descriptor *ir.Value, indices []*ir.Value, mustExist bool) *ir.Value {
	base := e.FirstElement(t, descriptor)
	if len(indices) == 0 {
		return base
	}
	compute := func(name string, lhs, rhs *ir.Value) *ir.Value {
		v := e.Binary(name, lhs, rhs)
		if mustExist {
			v.Op().SetEnum("overflowFlags", "nsw,nuw")
		}
		return v
	}
	strides, _, _ := t.Strides()
	var sum *ir.Value
	for i, index := range indices {
		if strides[i] == ir.Dynamic {
			index = compute("llvm.mul", index, e.Descriptor(descriptor).Stride(i))
		} else if strides[i] != 1 {
			index = compute("llvm.mul", index, e.Index(strides[i]))
		}
		if i > 0 {
			index = compute("llvm.add", sum, index)
		}
		sum = index
	}
	address := e.Advance(e.Type(t.Elem()), base, sum)
	if mustExist {
		address.Op().SetEnum("noWrapFlags", "inbounds|nuw")
	}
	return address
}
