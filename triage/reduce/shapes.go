package reduce

import (
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// shrinkShapes changes a size wherever it occurs. It works on the text, where
// all the types are, however deep they lie in attributes.
func (r *reducer) shrinkShapes() {
	for _, size := range slices.Backward(sizesIn(r.best)) {
		tries := slices.Compact([]int64{1, min(2, size-1), max(min(2, size-1), size/2)})
		for i := range 2 * len(tries) {
			if r.try(func() *ir.Op { return resize(r.best, size, tries[i/2], i%2 == 0) }) {
				break
			}
		}
	}
}

// sizesIn returns the static sizes above 1, in order.
func sizesIn(module *ir.Op) []int64 {
	var sizes []int64
	for op := range module.PreOrder() {
		for _, v := range slices.Concat(op.Operands(), op.Results()) {
			if v.Type().IsShaped() && v.Type().IsRanked() {
				sizes = append(sizes, v.Type().Shape()...)
			}
		}
	}
	slices.Sort(sizes)
	return slices.DeleteFunc(slices.Compact(sizes), func(size int64) bool { return size <= 1 })
}

// resize returns nil if the result cannot be read. With bounds, it changes the number outside of shapes too.
func resize(module *ir.Op, from, to int64, bounds bool) *ir.Op {
	cropped := module.Clone(nil)
	for op := range cropped.PreOrder() {
		if name := elementsOf(op); name != "" {
			op.SetAttr(name, crop(op.Attr(name), from, to))
		}
	}
	text := string(asm.Print(cropped, asm.PrintOptions{Generic: true}))
	text = replaceNumber(text, strconv.FormatInt(from, 10), strconv.FormatInt(to, 10), bounds)
	file, err := asm.Parse(diag.NewSource("", text), asm.ParseOptions{AllowUnregistered: true})
	if err != nil {
		return nil
	}
	olds := slices.Collect(module.PreOrder())
	for op := range file.Module.PreOrder() {
		op.Loc, olds = olds[0].Loc, olds[1:]
	}
	return file.Module
}

func crop(attr *ir.Attr, from, to int64) *ir.Attr {
	t := attr.Type()
	shape, strides := slices.Clone(t.Shape()), ir.RowMajorStrides(t.Shape())
	if !slices.Contains(shape, from) {
		return attr
	}
	for dim := range shape {
		if shape[dim] == from {
			shape[dim] = to
		}
	}
	var data []byte
	size := int64(ir.ElemBytes(t.Elem()))
	for index := range interp.Indices(shape) {
		var at int64
		for dim, i := range index {
			at += i * strides[dim]
		}
		data = append(data, attr.Raw()[at*size:][:size]...)
	}
	return ir.DenseRaw(t.WithShape(shape), string(data))
}

// replaceNumber replaces a number where it is a size, and with bounds also where it stands alone.
func replaceNumber(text, from, to string, bounds bool) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, from)
		if out.WriteString(before); !found {
			return out.String()
		}
		written := out.String()
		last, next := written[len(written)-1:], after[:min(1, len(after))]
		isSize := next == "x" && strings.ContainsAny(last, "<x")
		if isSize || bounds && strings.ContainsAny(last, " <[(") && strings.ContainsAny(next, " ,>])") {
			out.WriteString(to)
		} else {
			out.WriteString(from)
		}
		text = after
	}
}
