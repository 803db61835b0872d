package tospirv

import (
	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

// number builds a constant scalar or vector.
func (e emitter) number(t *ir.Type, n int64) *ir.Value {
	if t.Elem().IsFloat() {
		return spirv.Constant(&e.Builder, ir.SplatOf(t, ir.Float(t.Elem(), float64(n))), t)
	}
	return spirv.Constant(&e.Builder, ir.SplatOf(t, ir.Integer(t.Elem(), n)), t)
}

func lowerConstant(e emitter, op *ir.Op, _ []*ir.Value) bool {
	value, from := op.Attr("value"), op.Type()
	if value.Kind() == ir.ResourceAttr && from.Elem() != ir.I1 && int64(len(value.Resource().Data)) == from.NumElements()*int64(ir.ElemBytes(from.Elem())) {
		value = ir.DenseRaw(from, value.Resource().Data)
	}
	if from.IsShaped() && value.Kind() != ir.DenseAttr {
		return false
	}
	if from.IsShaped() && from.NumElements() == 1 {
		value, from = value.At(0), from.Elem()
	}
	t, elem := e.convert(from), e.convert(from.Elem())
	switch {
	case t == nil || from.Elem().IsComplex():
		return false
	case from.IsShaped():
		value = convertElements(value, elem)
	default:
		value = convertNumber(value, elem)
	}
	return value != nil && e.Replace(op, spirv.Constant(&e.Builder, value, t))
}

// convertElements flattens dense elements and gives them another type, or returns nil.
func convertElements(value *ir.Attr, elem *ir.Type) *ir.Attr {
	count := value.Type().NumElements()
	flat := value.Type().WithShape(ir.List(count)).WithElem(elem)
	if value.Type().Elem() == elem {
		return ir.DenseRaw(flat, value.Raw())
	}
	if value.IsSplat() {
		count = 1
	}
	numbers := make([]*ir.Attr, count)
	for i := range numbers {
		if numbers[i] = convertNumber(value.At(i), elem); numbers[i] == nil {
			return nil
		}
	}
	return ir.Dense(flat, numbers...)
}

// convertNumber gives a number another type, or returns nil if it does not fit.
func convertNumber(number *ir.Attr, t *ir.Type) *ir.Attr {
	switch bits := number.Int(); {
	case number.Type() == t:
		return number
	case t.IsFloat():
		return ir.FloatAttrOf(t, number.Float().Convert(t.Format()))
	case bits.Fits(t.Width(), false) || bits.Fits(t.Width(), true):
		return ir.IntegerOf(t, bits.Resize(t.Width(), number.Kind() == ir.IntegerAttr))
	}
	return nil
}
