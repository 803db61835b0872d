package ir

import (
	"slices"

	"mlirplay/core/affine"
)

// RowMajorStrides returns the strides of a contiguous buffer of the given shape.
func RowMajorStrides(shape []int64) []int64 {
	strides := make([]int64, len(shape))
	stride := int64(1)
	for i, size := range slices.Backward(shape) {
		strides[i] = stride
		stride = Product([]int64{stride, size})
	}
	return strides
}

// HasIdentityLayout reports whether a memref type has no layout, or the one
// strided layout that MLIR takes for none.
func (t *Type) HasIdentityLayout() bool {
	layout := t.Layout()
	return layout == nil || layout.kind == StridedAttr && len(layout.ints) == 1 && layout.ints[0] == 1 && layout.bits == 0
}

// Strides returns the strides and offset of a ranked memref type, in
// elements. ok is false if its layout cannot be put that way.
func (t *Type) Strides() (strides []int64, offset int64, ok bool) {
	layout := t.Layout()
	switch layout.Kind() {
	case NoAttr:
		return RowMajorStrides(t.shape), 0, true
	case StridedAttr:
		return layout.Ints(), layout.Offset(), true
	case AffineMapAttr:
		if results := layout.Map().Results; len(results) == 1 {
			terms := make([]int64, len(t.shape)+1)
			ok = addTerms(terms, results[0], 1)
			return terms[1:], terms[0], ok
		}
	}
	return nil, 0, false
}

// addTerms adds factor * e to terms: the offset, then one stride per dimension.
func addTerms(terms []int64, e *affine.Expr, factor int64) bool {
	add := func(i int, amount int64) bool {
		if terms[i] == Dynamic || amount == Dynamic {
			terms[i] = Dynamic
		} else {
			terms[i] += amount
		}
		return true
	}
	scaled := func(by *affine.Expr) int64 {
		if by.Kind != affine.KindConst || factor == Dynamic {
			return Dynamic
		}
		return factor * by.Value
	}
	switch {
	case e.Kind == affine.KindAdd:
		return addTerms(terms, e.LHS, factor) && addTerms(terms, e.RHS, factor)
	case e.Kind == affine.KindDim:
		return add(1+int(e.Value), factor)
	case e.IsSymbolic():
		return add(0, scaled(e))
	case e.Kind == affine.KindMul && e.RHS.IsSymbolic():
		return addTerms(terms, e.LHS, scaled(e.RHS))
	case e.Kind == affine.KindMul && e.LHS.IsSymbolic():
		return addTerms(terms, e.RHS, scaled(e.LHS))
	}
	return false
}
