package tosa

import (
	"slices"

	"mlirplay/core/ir"
)

// dims names an op's sizes by capital letters, as the specification does, and
// keeps the first disagreement among them.
type dims struct {
	op    *ir.Op
	sizes ['Z' - 'A' + 1]int64 // 0 until known: no TOSA tensor is empty
	err   error
}

// read gives the sizes of v, if it is ranked, one letter each. A dot skips one.
func (d *dims) read(v *ir.Value, letters string) *dims {
	for i, size := range v.Type().Shape() {
		if i >= len(letters) || letters[i] == '.' || size == ir.Dynamic {
			continue
		}
		if known := d.size(letters[i]); known == ir.Dynamic {
			d.sizes[letters[i]-'A'] = size
		} else {
			d.require(known == size, "needs dimension %d of %v to have size %d", i, v.Type(), known)
		}
	}
	return d
}

// size returns the size that a letter stands for, or ir.Dynamic.
func (d *dims) size(letter byte) int64 {
	if size := d.sizes[letter-'A']; size != 0 {
		return size
	}
	return ir.Dynamic
}

func (d *dims) require(condition bool, format string, args ...any) {
	if !condition && d.err == nil {
		d.err = d.op.Errorf(format, args...)
	}
}

// sizeAt returns a size of a value that may be unranked.
func sizeAt(v *ir.Value, dim int) int64 {
	if dim >= v.Type().Rank() {
		return ir.Dynamic
	}
	return v.Type().Shape()[dim]
}

// verifyShape checks a result against the shape that it must have.
func verifyShape(op *ir.Op, t *ir.Type, want []int64) error {
	if t.IsRanked() && !slices.EqualFunc(want, t.Shape(), ir.CompatibleSize) {
		return op.Errorf("must give %v, but gives %v", t.WithShape(want), t)
	}
	return nil
}

func verifySameElem(op *ir.Op, values ...*ir.Value) error {
	for _, v := range values[1:] {
		if first := values[0].Type(); Storage(v.Type()) != Storage(first) {
			return op.Errorf("needs %v and %v to have the same element type", first, v.Type())
		}
	}
	return nil
}

// verifySameRank checks the ranks that are known.
func verifySameRank(op *ir.Op, values ...*ir.Value) error {
	var first *ir.Type
	for _, v := range values {
		if t := v.Type(); first == nil && t.IsRanked() {
			first = t
		} else if t.IsRanked() && t.Rank() != first.Rank() {
			return op.Errorf("needs %v and %v to have the same rank", first, t)
		}
	}
	return nil
}

// verifyAxis checks the attribute 'axis' against a type that may be unranked.
func verifyAxis(op *ir.Op, t *ir.Type) error {
	if axis := op.Attr("axis").Int64(); axis < 0 || t.IsRanked() && axis >= int64(max(1, t.Rank())) {
		return op.Errorf("has axis %d, which is not a dimension of %v", axis, t)
	}
	return nil
}

// verifyZeroPoint checks the zero point of a tensor.
func verifyZeroPoint(op *ir.Op, tensor *ir.Value, name string) error {
	point := op.Input(name)
	if value, _ := ZeroPoint(point, false); value != 0 && (!point.Type().Elem().IsInt() || point.Type().Elem().Width() != 8) {
		return op.Errorf("needs '%s' to be 0, since only 8-bit integers have a zero point", name)
	}
	return verifySameElem(op, tensor, point)
}
