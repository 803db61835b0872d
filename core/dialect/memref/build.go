package memref

import (
	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Alloc builds a heap allocation, with one size for each dynamic dimension.
func Alloc(b *ir.Builder, t *ir.Type, sizes []*ir.Value, attrs ...ir.Named) *ir.Value {
	return b.Grouped("memref.alloc", ir.List(t), ir.List(sizes, nil), attrs...).Result()
}

// Load builds a load.
func Load(b *ir.Builder, buffer *ir.Value, indices ...*ir.Value) *ir.Value {
	return b.Value("memref.load", buffer.Type().Elem(), append(ir.List(buffer), indices...)...)
}

// Store builds a store.
func Store(b *ir.Builder, value, buffer *ir.Value, indices ...*ir.Value) *ir.Op {
	return b.Do("memref.store", append(ir.List(value, buffer), indices...)...)
}

// Dim builds the size of a dimension.
func Dim(b *ir.Builder, buffer *ir.Value, dim int) *ir.Value {
	return b.Value("memref.dim", ir.Index, buffer, arith.Index(b, int64(dim)))
}

// SubView builds a view of a slice. shape is the slice's sizes, less any of size 1.
func SubView(b *ir.Builder, buffer *ir.Value, slice iface.Slice, shape []int64) *ir.Value {
	return slice.Build(b, "memref.subview", ir.List(ReducedSubViewType(buffer.Type(), slice, shape)), buffer).Result()
}

// Sizes returns a buffer's sizes, and builds those that are dynamic.
func Sizes(b *ir.Builder, buffer *ir.Value) []iface.Mixed {
	sizes := ir.Each(buffer.Type().Shape(), iface.Static)
	for dim := range sizes {
		if sizes[dim].Number == ir.Dynamic {
			sizes[dim] = iface.Known(rewrite.OrFold(b, Dim(b, buffer, dim)))
		}
	}
	return sizes
}

// DynamicSizes builds the sizes of a buffer in the dimensions that t leaves open.
func DynamicSizes(b *ir.Builder, t *ir.Type, buffer *ir.Value) (sizes []*ir.Value) {
	for dim, size := range t.Shape() {
		if size == ir.Dynamic {
			sizes = append(sizes, Dim(b, buffer, dim))
		}
	}
	return sizes
}
