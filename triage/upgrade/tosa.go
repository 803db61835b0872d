package upgrade

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// tosaRule changes the ops that it names, or any op if it names none.
type tosaRule struct {
	ops, says string
	// operands is how many the old form has, or -1 for any number.
	operands int
	apply    func(*tosaOp) bool
}

const convolutions = "conv2d conv3d depthwise_conv2d transpose_conv2d"

// tosaRules all get their turn, in order.
var tosaRules = [...]tosaRule{
	{"const const_shape", "renamed the attribute value to values", 0, renameValue},
	{"", "made axis an i32", -1, narrowAxis},
	{convolutions + " avg_pool2d max_pool2d", "wrote the lists of sizes as dense arrays", -1, denseArrays},
	{"add sub mul intdiv pow maximum minimum equal greater greater_equal select " +
		"bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor " +
		"logical_left_shift logical_right_shift arithmetic_right_shift", "reshaped the operands to equal ranks", -1, equalRanks},
	{"mul", "made tosa.mul's shift an operand", 2, shiftOperand},
	{"clamp", "gave tosa.clamp min_val and max_val in its element type", 1, clampBounds},
	{"reshape", "made new_shape an operand", 1, func(op *tosaOp) bool { return shapeOperands(op, "new_shape") }},
	{"tile", "made multiples an operand", 1, func(op *tosaOp) bool { return shapeOperands(op, "multiples") }},
	{"slice", "made start and size operands", 1, func(op *tosaOp) bool { return shapeOperands(op, "start", "size") }},
	{"resize", "made scale, offset and border operands", 1, func(op *tosaOp) bool { return shapeOperands(op, "scale", "offset", "border") }},
	{"transpose", "made perms an attribute", 2, permsAttribute},
	{"pad", "gave tosa.pad a shape and a pad value", -1, padOperands},
	{"negate", "gave tosa.negate its zero points", 1, unaryZeroPoints},
	{"avg_pool2d", "gave tosa.avg_pool2d its zero points", 1, unaryZeroPoints},
	{"matmul", "gave tosa.matmul its zero points", 2, func(op *tosaOp) bool { return zeroPoints(op, "a_zp", "b_zp") }},
	{convolutions, "gave the convolution its zero points", 3, func(op *tosaOp) bool { return zeroPoints(op, "input_zp", "weight_zp") }},
	{convolutions + " avg_pool2d", "added acc_type", -1, accumulatorType},
	{"rescale", "made tosa.rescale's parameters operands", 1, rescaleOperands},
	{"", "wrote the mode as an enum", -1, enumModes},
}

func rewriteTosa(r *round, i int) {
	op, end, ok := r.readTosa(i)
	if !ok {
		return
	}
	var messages []string
	for _, rule := range &tosaRules {
		named := rule.ops == "" || strings.Contains(" "+rule.ops+" ", " "+strings.TrimPrefix(op.name, "tosa.")+" ")
		if named && (rule.operands < 0 || rule.operands == len(op.operands)) && rule.apply(op) {
			messages = append(messages, rule.says)
		}
	}
	if len(messages) > 0 {
		r.changeOp(i, end, op.added, op.String(), messages...)
	}
}

func renameValue(op *tosaOp) bool {
	i := op.find("value")
	if i < 0 || op.has("values") {
		return false
	}
	op.attrs[i].name = "values"
	return true
}

func narrowAxis(op *tosaOp) bool {
	axis := op.attr("axis")
	if axis == "" || strings.Contains(axis, ":") && !strings.HasSuffix(axis, "i64") {
		return false
	}
	op.set("axis", literalOf(axis)+" : i32")
	return true
}

func denseArrays(op *tosaOp) (changed bool) {
	for _, name := range [...]string{"kernel", "pad", "out_pad", "stride", "dilation"} {
		if list := op.attr(name); strings.HasPrefix(list, "[") {
			op.set(name, denseArray("i64", numbersIn(list)))
			changed = true
		}
	}
	return changed
}

func equalRanks(op *tosaOp) (changed bool) {
	count, rank := len(op.operands), 0
	if op.name != "tosa.select" {
		count = min(count, 2)
	}
	for i := range count {
		if in := op.input(i); in.ranked {
			rank = max(rank, len(in.dims))
		}
	}
	for i := range count {
		// A reshape can work out only one size.
		if in := op.input(i); in.ranked && len(in.dims) < rank && strings.Count(commas(in.dims), "?") <= 1 {
			op.reshape(i, rank)
			changed = true
		}
	}
	return changed
}

func shiftOperand(op *tosaOp) bool {
	op.appendConst("shift", "i8", cmp.Or(literalOf(op.take("shift")), "0"))
	return true
}

func clampBounds(op *tosaOp) bool {
	if op.has("min_val") || !op.has("min_int") && !op.has("min_fp") {
		return false
	}
	elem := op.input(0).storage()
	for _, side := range [...]string{"min", "max"} {
		integer, float := literalOf(op.take(side+"_int")), literalOf(op.take(side+"_fp"))
		if isFloat(elem) {
			op.set(side+"_val", floatBound(float, elem)+" : "+elem)
		} else {
			op.set(side+"_val", intBound(integer, elem)+" : "+elem)
		}
	}
	return true
}

// intBound brings an i64 bound into the range of elem, where it clamps alike.
func intBound(literal, elem string) string {
	bound, err := strconv.ParseInt(literal, 0, 64)
	width := widthOf(elem)
	if err != nil || width < 1 || width >= 64 {
		return literal
	}
	low, high := int64(-1)<<(width-1), int64(1)<<(width-1)-1
	if strings.HasPrefix(elem, "ui") {
		low, high = 0, high-low
	}
	return strconv.FormatInt(min(max(bound, low), high), 10)
}

// floatBound respells an f32 bound, which may be given by its bits, for elem.
func floatBound(literal, elem string) string {
	bound, err := strconv.ParseFloat(literal, 32)
	if bits, bad := strconv.ParseUint(literal, 0, 32); bad == nil {
		bound, err = float64(math.Float32frombits(uint32(bits))), nil
	}
	switch {
	case elem == "f32" || err != nil || math.IsNaN(bound):
		return literal
	case math.IsInf(bound, 0) && elem == "f64":
		return "0x" + strconv.FormatUint(math.Float64bits(bound), 16)
	case math.IsInf(bound, 0):
		bound = math.Copysign(math.MaxFloat64, bound) // which a narrower type reads as infinity
	}
	return strconv.FormatFloat(bound, 'e', 16, 64)
}

func shapeOperands(op *tosaOp, names ...string) bool {
	if slices.ContainsFunc(names, func(name string) bool { return !op.has(name) }) {
		return false
	}
	for _, name := range names {
		op.appendShape(name, numbersIn(op.take(name)))
	}
	return true
}

func permsAttribute(op *tosaOp) bool {
	perms := op.constantOperand(1, 1)
	if perms == nil {
		return false
	}
	op.set("perms", denseArray("i32", perms))
	op.operands, op.types = op.operands[:1], op.types[:1]
	return true
}

func padOperands(op *tosaOp) bool {
	if len(op.operands) < 2 || len(op.operands) > 3 {
		return false
	}
	changed := false
	if op.input(1).ranked {
		padding := op.constantOperand(1, 2*len(op.input(0).dims))
		if padding == nil {
			return false
		}
		op.operands[1], op.types[1] = op.constShape("padding", padding)
		changed = true
	}
	zero := zeroPoint(op, "input_zp")
	switch {
	case len(op.operands) == 2:
		op.appendConst("pad", op.input(0).storage(), zero)
	case op.input(2).ranked && len(op.input(2).dims) == 0:
		op.reshape(2, 1)
	case !changed:
		return false
	}
	op.take("quantization_info")
	return true
}

// zeroPoint takes a zero point from its own attribute, or reads it in quantization_info.
func zeroPoint(op *tosaOp, name string) string {
	_, rest, _ := strings.Cut(op.attr("quantization_info"), name)
	if end := strings.IndexAny(rest, ",>}"); end >= 0 {
		rest = strings.TrimLeft(rest[:end], " =")
	}
	return cmp.Or(literalOf(op.take(name)), literalOf(rest), "0")
}

// zeroPoints appends one for each of the first two operands.
func zeroPoints(op *tosaOp, names ...string) bool {
	for i, name := range names {
		op.appendConst(name, op.input(i).storage(), zeroPoint(op, name))
	}
	op.take("quantization_info")
	op.take("out_shape")
	return true
}

func unaryZeroPoints(op *tosaOp) bool {
	op.appendConst("input_zp", op.input(0).storage(), zeroPoint(op, "input_zp"))
	op.appendConst("output_zp", op.shapeOf(op.result).storage(), zeroPoint(op, "output_zp"))
	op.take("quantization_info")
	return true
}

// accumulatorType picks the result's type, in which old versions summed, where TOSA allows it.
func accumulatorType(op *tosaOp) bool {
	if op.has("acc_type") {
		return false
	}
	elem := op.shapeOf(op.result).storage()
	switch {
	case elem == "bf16":
		elem = "f32"
	case !isFloat(elem) && widthOf(elem) < 32:
		elem = "i32"
	}
	op.set("acc_type", elem)
	return true
}

func rescaleOperands(op *tosaOp) bool {
	if !op.has("multiplier") || !op.has("shift") {
		return false
	}
	multiplier, rounding := "i16", "SINGLE_ROUND"
	if op.attr("scale32") == "true" {
		multiplier = "i32"
	}
	if op.take("double_round") == "true" {
		rounding = "DOUBLE_ROUND"
	}
	op.appendConst("multiplier", multiplier, numbersIn(op.take("multiplier"))...)
	op.appendConst("shift", "i8", numbersIn(op.take("shift"))...)
	op.set("rounding_mode", "#tosa.rounding_mode<"+rounding+">")
	for side, t := range [...]shaped{op.input(0), op.shapeOf(op.result)} {
		name := [...]string{"input", "output"}[side]
		unsigned := strings.HasPrefix(t.elem, "ui") || strings.Contains(t.elem, "<u")
		op.appendConst(name+"_zp", t.storage(), zeroPoint(op, name+"_zp"))
		op.set(name+"_unsigned", cmp.Or(op.attr(name+"_unsigned"), strconv.FormatBool(unsigned)))
	}
	return true
}

func enumModes(op *tosaOp) (changed bool) {
	for _, mode := range [...]attribute{{"mode", "resize_mode"}, {"rounding_mode", "rounding_mode"}, {"nan_mode", "nan_mode"}} {
		// MLIR 22 lets a string for nan_mode pass in custom form.
		if text := op.attr(mode.name); strings.HasPrefix(text, `"`) && (op.generic || mode.name != "nan_mode") {
			op.set(mode.name, "#tosa."+mode.value+"<"+strings.Trim(text, `"`)+">")
			changed = true
		}
	}
	return changed
}
