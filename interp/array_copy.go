package interp

import (
	"slices"

	"mlirplay/core/ir"
)

// CheckShape stops the run if a size is negative.
func (m *Machine) CheckShape(shape []int64) {
	if slices.ContainsFunc(shape, func(size int64) bool { return size < 0 }) {
		panic(m.Undefined("negative size", "the shape is %s", List(shape)))
	}
}

// sizeOf returns the bytes that an array needs, or a number too large to allocate.
func (m *Machine) sizeOf(elem *Layout, shape []int64) int64 {
	m.CheckShape(shape)
	if slices.Contains(shape, 0) {
		return 0
	}
	return ir.Product([]int64{ir.Product(shape), elem.Size})
}

// NewArray returns a packed tensor or vector of zeros, for the caller to fill.
func (m *Machine) NewArray(elem *ir.Type, shape []int64) *Array {
	layout := m.Layout(elem)
	size := m.sizeOf(layout, shape)
	m.reserve(size)
	m.Spend(size / max(layout.Size, 1))
	both := &struct {
		array  Array
		buffer Buffer
	}{buffer: Buffer{Bytes: make([]byte, size)}}
	both.array = Array{Elem: layout, Buf: &both.buffer, Shape: shape, Strides: ir.RowMajorStrides(shape)}
	return &both.array
}

// Splat returns a tensor or vector whose elements are all v.
func (m *Machine) Splat(elem *ir.Type, shape []int64, v Value) *Array {
	m.CheckShape(shape)
	one := m.NewArray(elem, nil)
	one.Set(nil, v)
	return one.Broadcast(shape)
}

// Filled is Splat for an array that the caller may go on to change.
func (m *Machine) Filled(elem *ir.Type, shape []int64, v Value) *Array {
	return m.Clone(m.Splat(elem, shape, v))
}

// Generate returns the tensor or vector whose elements come from a function of their index.
func (m *Machine) Generate(elem *ir.Type, shape []int64, element func(index []int64) Value) *Array {
	result := m.NewArray(elem, shape)
	var at int64
	for index := range Indices(shape) {
		result.Elem.Write(result.Buf, at, element(index))
		at += result.Elem.Size
	}
	return result
}

// ArrayOf returns the tensor or vector with the given elements in row-major order.
func (m *Machine) ArrayOf(elem *ir.Type, shape []int64, elements []Value) *Array {
	result := m.NewArray(elem, shape)
	for i, v := range elements {
		result.SetAt(int64(i), v)
	}
	return result
}

// Clone returns a packed copy of a, which the caller may change.
func (m *Machine) Clone(a *Array) *Array {
	clone := m.NewArray(a.Type(), a.Shape)
	m.Copy(clone, a)
	return clone
}

// Reshape returns the elements of a tensor or vector in another shape.
func (m *Machine) Reshape(a *Array, shape []int64) *Array {
	m.CheckShape(shape)
	reshaped := a.View(a.Offset, shape, make([]int64, len(shape)))
	if reshaped.Len() != a.Len() {
		panic(m.Undefined("shape mismatch", "the elements of shape %s do not fill shape %s", List(a.Shape), List(shape)))
	}
	if a.IsSplat() {
		return reshaped
	}
	if !a.IsPacked() {
		a = m.Clone(a)
	}
	return a.View(a.Offset, shape, ir.RowMajorStrides(shape))
}

// Pad returns a with low and high more places along each dimension, which hold fill.
func (m *Machine) Pad(a *Array, low, high []int64, fill Value) *Array {
	shape := slices.Clone(a.Shape)
	for dim := range shape {
		if low[dim] < 0 || high[dim] < 0 {
			panic(m.Undefined("negative padding", "dimension %d is padded by %d and %d", dim, low[dim], high[dim]))
		}
		shape[dim] += low[dim] + high[dim]
	}
	if slices.Equal(shape, a.Shape) {
		return a
	}
	padded := m.Filled(a.Type(), shape, fill)
	m.Copy(padded.Slice(low, a.Shape, nil), a)
	return padded
}

// Concat joins arrays along a dimension.
func (m *Machine) Concat(parts []*Array, dim int) *Array {
	shape := slices.Clone(parts[0].Shape)
	for _, part := range parts[1:] {
		shape[dim] += part.Shape[dim]
	}
	result := m.NewArray(parts[0].Type(), shape)
	var start int64
	for _, part := range parts {
		m.Copy(result.Range(dim, start, part.Shape[dim]), part)
		start += part.Shape[dim]
	}
	return result
}

// SameShape stops the run unless two shapes are equal.
func (m *Machine) SameShape(a, b []int64) {
	if !slices.Equal(a, b) {
		panic(m.Undefined("shape mismatch", "the shapes are %s and %s", List(a), List(b)))
	}
}

// Copy copies every element, with its taint, between arrays of the same shape.
// Memrefs must have passed Access.
func (m *Machine) Copy(dst, src *Array) {
	m.SameShape(src.Shape, dst.Shape)
	if dst.Buf == src.Buf {
		src = m.Clone(src)
	}
	size, word := dst.Elem.Size, dst.Elem.mask != 0
	m.Rows(dst.Shape, []*Array{dst, src}, func(at, step []int64, count int64) {
		to, from := at[0], at[1]
		if step[0] == size && step[1] == size {
			dst.Buf.CopyFrom(to, src.Buf, from, count*size)
			return
		}
		if word && step[0] == size && step[1] == 0 {
			dst.Buf.fill(to, count, dst.Elem, src.Elem.Read(src.Buf, from))
			return
		}
		for range count {
			if word {
				dst.Elem.Write(dst.Buf, to, src.Elem.Read(src.Buf, from))
			} else {
				dst.Buf.CopyFrom(to, src.Buf, from, size)
			}
			to, from = to+step[0], from+step[1]
		}
	})
}

// Rows visits arrays of one shape together, in row-major order and in runs
// that are as long as their strides allow. For each array, row is given the
// position of the run's first element, and the step to the next, in bytes.
func (m *Machine) Rows(shape []int64, arrays []*Array, row func(at, step []int64, count int64)) {
	if slices.Contains(shape, 0) {
		return
	}
	m.Spend(ir.Product(shape))
	n := len(arrays)
	scratch := make([]int64, 2*n+len(shape))
	at, step, index := scratch[:n], scratch[n:2*n], scratch[2*n:]
	outer, count := longestRun(shape, arrays, step)
	index = index[:outer]
	for grown := outer; grown >= 0; grown = Advance(index, shape[:outer]) {
		for i, a := range arrays {
			if grown == outer-1 {
				at[i] += a.Strides[grown] * a.Elem.Size
			} else {
				at[i] = a.Position(index)
			}
		}
		row(at, step, count)
	}
}

// longestRun merges the dimensions from outer on into one run, and fills in its steps.
func longestRun(shape []int64, arrays []*Array, step []int64) (outer int, count int64) {
	count = 1
	for dim, size := range slices.Backward(shape) {
		for i, a := range arrays {
			if stride := a.Strides[dim] * a.Elem.Size; count == 1 {
				step[i] = stride
			} else if size > 1 && stride != step[i]*count {
				return dim + 1, count
			}
		}
		count *= size
	}
	return 0, count
}
