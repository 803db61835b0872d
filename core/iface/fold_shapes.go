package iface

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Numbers returns each entry's number, or ir.Dynamic.
func Numbers(list []Mixed) []int64 {
	static, _ := Split(list)
	return static
}

// Sharpen returns list with numbers for its constants, and whether it had any. If
// the entries are sizes or offsets, negative constants stay values.
func Sharpen(list []Mixed, nonNegative bool) (sharp []Mixed, changed bool) {
	sharp = slices.Clone(list)
	for i, m := range list {
		if number, ok := m.Constant(); ok && m.Value != nil && number != ir.Dynamic && (number >= 0 || !nonNegative) {
			sharp[i], changed = Static(number), true
		}
	}
	return sharp, changed
}

// Sharpened is Sharpen for a slice of a value of some shape. It reports no change
// if the slice would then be out of bounds, and so invalid.
func (s Slice) Sharpened(shape []int64) (Slice, bool) {
	offsets, a := Sharpen(s.Offsets, true)
	sizes, b := Sharpen(s.Sizes, true)
	strides, c := Sharpen(s.Strides, false)
	sharp := Slice{offsets, sizes, strides}
	return sharp, (a || b || c) && sharp.Fits(shape)
}

// Fits reports whether s is not known to leave a shape.
func (s Slice) Fits(shape []int64) bool {
	return OutOfBounds(shape, Numbers(s.Offsets), Numbers(s.Sizes), Numbers(s.Strides)) < 0
}

// IsWhole reports whether s is known to cover all of a shape, in order.
func (s Slice) IsWhole(shape []int64) bool {
	return AllAre(s.Offsets, 0) && AllAre(s.Strides, 1) && slices.EqualFunc(s.Sizes, shape, Mixed.Is)
}

// KeepsSizes reports whether the ranked shape to states every size that from does.
func KeepsSizes(from, to []int64) bool {
	return slices.EqualFunc(from, to, func(a, b int64) bool { return a == ir.Dynamic || b != ir.Dynamic })
}

// DimOf returns the dimension that a dim op asks for, if that is constant and exists.
func DimOf(op *ir.Op) (dim int, ok bool) {
	index, ok := op.Operand(1).ConstantInt()
	return int(index), ok && index >= 0 && index < int64(op.Operand(0).Type().Rank())
}

// FoldTo folds to a number or a value.
func FoldTo(m Mixed) rewrite.Folded {
	if m.Value != nil {
		return rewrite.To(m.Value)
	}
	return rewrite.ToAttr(ir.Integer(ir.Index, m.Number))
}

// FoldRank is the folder of an op that gives its operand's rank.
func FoldRank(op *ir.Op) rewrite.Folded {
	if t := op.Operand(0).Type(); t.IsRanked() {
		return FoldTo(Static(int64(t.Rank())))
	}
	return rewrite.NoFold
}

// ConstantPosition returns the row-major place of the element that constant indices select.
func ConstantPosition(shape []int64, indices []*ir.Value) (position int64, ok bool) {
	for i, v := range indices {
		index, known := v.ConstantInt()
		if !known || index < 0 || index >= shape[i] {
			return 0, false
		}
		position = position*shape[i] + index
	}
	return position, true
}
