package ir

import (
	"math"
	"math/bits"
	"slices"
)

// Dynamic stands for a size, stride or offset that is written `?`.
const Dynamic int64 = math.MinInt64

// Vector returns a vector type with fixed dimensions.
func Vector(shape []int64, elem *Type) *Type { return ScalableVector(shape, 0, elem) }

// ScalableVector returns a vector type whose dimension i is scalable if bit i
// of scalable is set.
func ScalableVector(shape []int64, scalable uint64, elem *Type) *Type {
	return internType(typeScalars{kind: VectorType, elem: elem, scalable: scalable}, shape, nil, nil)
}

// Tensor returns a ranked tensor type.
func Tensor(shape []int64, elem *Type) *Type { return EncodedTensor(shape, elem, nil) }

// EncodedTensor returns a ranked tensor type with an encoding, which may be nil.
func EncodedTensor(shape []int64, elem *Type, encoding *Attr) *Type {
	return internType(typeScalars{kind: TensorType, elem: elem}, shape, nil, []*Attr{encoding})
}

// UnrankedTensor returns tensor<*xelem>.
func UnrankedTensor(elem *Type) *Type {
	return internType(typeScalars{kind: UnrankedTensorType, elem: elem}, nil, nil, nil)
}

// MemRef returns a ranked memref type. The identity layout and memory space 0
// are both kept as nil.
func MemRef(shape []int64, elem *Type, layout, space *Attr) *Type {
	if layout.Kind() == AffineMapAttr && layout.Map().IsIdentity() {
		layout = nil
	}
	return internType(typeScalars{kind: MemRefType, elem: elem}, shape, nil, []*Attr{layout, nonDefault(space)})
}

// UnrankedMemRef returns memref<*xelem, space>.
func UnrankedMemRef(elem *Type, space *Attr) *Type {
	return internType(typeScalars{kind: UnrankedMemRefType, elem: elem}, nil, nil, []*Attr{nil, nonDefault(space)})
}

func nonDefault(space *Attr) *Attr {
	if space.Kind() == IntegerAttr && space.Int().IsZero() {
		return nil
	}
	return space
}

// IsVector reports whether t is a vector type.
func (t *Type) IsVector() bool { return t.Kind() == VectorType }

// IsTensor reports whether t is a tensor type, ranked or not.
func (t *Type) IsTensor() bool { return t.Kind() == TensorType || t.Kind() == UnrankedTensorType }

// IsMemRef reports whether t is a memref type, ranked or not.
func (t *Type) IsMemRef() bool { return t.Kind() == MemRefType || t.Kind() == UnrankedMemRefType }

// IsShaped reports whether t is a vector, tensor or memref type.
func (t *Type) IsShaped() bool { return t.Kind() >= VectorType && t.kind <= UnrankedMemRefType }

// HasElements reports whether t is a shaped type, builtin or of a dialect.
func (t *Type) HasElements() bool { return t.IsShaped() || t.Kind() == DialectType && t.def.Shaped }

// IsRanked reports whether t is a shaped type with a known rank.
func (t *Type) IsRanked() bool {
	return t.Kind() == VectorType || t.Kind() == TensorType || t.Kind() == MemRefType
}

// IsStatic reports whether t is a shaped type with every size known.
func (t *Type) IsStatic() bool { return t.IsRanked() && !slices.Contains(t.shape, Dynamic) }

// Elem returns the element type of a shaped type, and any other type itself.
func (t *Type) Elem() *Type {
	if t.HasElements() {
		return t.elem
	}
	return t
}

// Shape returns the sizes of a ranked type.
func (t *Type) Shape() []int64 { return t.shape }

// Rank returns the number of dimensions of a ranked type.
func (t *Type) Rank() int { return len(t.shape) }

// NumDynamic counts the dynamic sizes of a ranked type.
func (t *Type) NumDynamic() int { return CountDynamic(t.shape) }

// NumElements returns the product of t's sizes; see Product.
func (t *Type) NumElements() int64 { return Product(t.shape) }

// Scalable has bit i set if dimension i of a vector is scalable.
func (t *Type) Scalable() uint64 { return t.scalable }

// Encoding returns a ranked tensor's encoding, or nil.
func (t *Type) Encoding() *Attr {
	if t.kind != TensorType {
		return nil
	}
	return t.attrs[0]
}

// Layout returns a memref's layout, or nil for the identity.
func (t *Type) Layout() *Attr { return t.attrs[0] }

// MemorySpace returns a memref's memory space, or nil for the default.
func (t *Type) MemorySpace() *Attr { return t.attrs[1] }

// WithElem returns t with another element type, or elem if t is not shaped.
func (t *Type) WithElem(elem *Type) *Type {
	if !t.IsShaped() {
		return elem
	}
	scalars := t.typeScalars
	scalars.elem = elem
	return internType(scalars, t.shape, nil, t.attrs)
}

// WithShape returns the shaped type t with another shape, ranked even if t is not.
func (t *Type) WithShape(shape []int64) *Type {
	switch {
	case t.IsVector():
		return ScalableVector(shape, t.scalable&(1<<len(shape)-1), t.elem)
	case t.IsTensor():
		return EncodedTensor(shape, t.elem, t.Encoding())
	default:
		return MemRef(shape, t.elem, t.Layout(), t.MemorySpace())
	}
}

// CountDynamic counts the entries that are Dynamic.
func CountDynamic(sizes []int64) int {
	count := 0
	for _, size := range sizes {
		if size == Dynamic {
			count++
		}
	}
	return count
}

// Product multiplies sizes. It returns Dynamic if one is, and math.MaxInt64
// on overflow, so that a huge shape never passes for a small one.
func Product(sizes []int64) int64 {
	product := uint64(1)
	for _, size := range sizes {
		if size == Dynamic {
			return Dynamic
		}
		high, low := bits.Mul64(product, uint64(size))
		if product = low; high != 0 || low > math.MaxInt64 {
			product = math.MaxInt64
		}
	}
	return int64(product)
}

// CompatibleSize reports whether two sizes can be equal at run time.
func CompatibleSize(a, b int64) bool { return a == b || a == Dynamic || b == Dynamic }

// CompatibleShape reports whether two types can have the same shape at run
// time. Two types that are not shaped do.
func CompatibleShape(a, b *Type) bool {
	if !a.IsRanked() || !b.IsRanked() {
		return a.IsShaped() == b.IsShaped()
	}
	return slices.EqualFunc(a.shape, b.shape, CompatibleSize)
}
