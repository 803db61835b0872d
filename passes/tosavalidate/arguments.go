package tosavalidate

import (
	"slices"

	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
)

// checkArguments applies the rules of TOSA that the verifier is lenient about.
func (p *validate) checkArguments(op *ir.Op) error {
	if !p.strict {
		return nil
	}
	if need := unmetNeed(op); need != "" {
		return op.Errorf("needs %s, to keep strictly to TOSA", need)
	}
	return nil
}

func unmetNeed(op *ir.Op) string {
	negative := func(v *ir.Value) bool {
		return slices.ContainsFunc(v.Constant().Ints(), func(n int64) bool { return n < 0 })
	}
	switch op.Name() {
	case "tosa.resize":
		return resizeNeed(op)
	case "tosa.rescale":
		return rescaleNeed(op)
	case "tosa.mul":
		shift, _ := tosa.ZeroPoint(op.Operand(2), false)
		return unless(shift == 0 || op.Operand(0).Type().Elem() == ir.I32 && 0 < shift && shift <= 63, "a shift from 0 to 63 on i32, and of 0 on other types")
	case "tosa.table":
		length, table := int64(513), op.Operand(1).Type()
		if op.Operand(0).Type().Elem() == ir.I8 {
			length = 256
		}
		return unless(!table.IsStatic() || table.NumElements() == length, "a table of 256 entries for i8, or 513 for i16")
	case "tosa.pad":
		return unless(!negative(op.Operand(1)), "padding that is not negative")
	case "tosa.cond_if", "tosa.while_loop":
		return unless(!captures(op), "its regions to take all that they use as arguments")
	case "tosa.scatter":
		return unless(!repeatsIndex(op.Operand(1).Constant()), "indices that do not repeat within a batch")
	}
	return ""
}

func unless(met bool, need string) string {
	if met {
		return ""
	}
	return need
}

func resizeNeed(op *ir.Op) string {
	const maxImage, maxNumerator, maxShrink = 16384, 1 << 11, 16
	from, to := op.Operand(0).Type(), op.Type()
	if !from.IsRanked() || !to.IsRanked() || from.IsStatic() && to.IsStatic() && slices.Max(slices.Concat(from.Shape()[1:3], to.Shape()[1:3])) >= maxImage {
		return "ranked images whose height and width are below 16384"
	}
	scale, hasScale := tosa.ShapeOf(op.Input("scale"))
	offset, hasOffset := tosa.ShapeOf(op.Input("offset"))
	border, hasBorder := tosa.ShapeOf(op.Input("border"))
	if !hasScale || !hasOffset || !hasBorder {
		return "a constant scale, offset and border"
	}
	for i := range offset {
		switch n, d := scale[2*i], scale[2*i+1]; {
		case n > maxNumerator || d >= maxShrink*n:
			return "a scale above 1/16, whose numerator is at most 2048"
		case offset[i] < -n || offset[i] >= maxShrink*n:
			return "an offset from -1 up to 16 times the scale's numerator"
		case border[i] < -maxShrink*n || border[i] >= n:
			return "a border from -16 up to 1 times the scale's numerator"
		}
	}
	shape, _ := tosa.InferShape(op)
	return unless(slices.EqualFunc(shape, to.Shape(), ir.CompatibleSize), "the result's shape to follow from the scale")
}

func rescaleNeed(op *ir.Op) string {
	from, to := op.Operand(0).Type().Elem().Width(), op.Type().Elem().Width()
	wide, unsignedIn, unsignedOut := op.Attr("scale32").Bool(), op.Attr("input_unsigned").Bool(), op.Attr("output_unsigned").Bool()
	switch {
	case wide && from == 48:
		return "'scale32' to be false on i48"
	case !wide && op.Enum("rounding_mode") == "DOUBLE_ROUND":
		return "'scale32' in order to round twice"
	case unsignedIn && unsignedOut:
		return "its input or its output to be signed"
	}
	return unless(!unsignedIn && !unsignedOut || max(from, to) < 32, "at most 16 bits on both sides if one is unsigned")
}

// captures reports whether op's regions use a value from outside.
func captures(op *ir.Op) bool {
	for inner := range op.PreOrder() {
		if inner != op && slices.ContainsFunc(inner.Operands(), func(v *ir.Value) bool { return !op.Contains(v.Block().Parent()) }) {
			return true
		}
	}
	return false
}

func repeatsIndex(indices *ir.Attr) bool {
	if indices.Kind() != ir.DenseAttr || indices.Type().Rank() != 2 {
		return false
	}
	width := int(indices.Type().Shape()[1])
	if indices.IsSplat() {
		return width > 1
	}
	for batch := range slices.Chunk(slices.Clone(indices.Ints()), width) {
		if slices.Sort(batch); len(slices.Compact(batch)) < width {
			return true
		}
	}
	return false
}
