package tosavalidate

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
)

const (
	floats  = "f16|bf16|f32"
	bytes   = "f8E4M3FN|f8E5M2"
	small   = "f4E2M1FN|f6E2M3FN|f6E3M2FN"
	scaled  = bytes + "|" + small + "|!tosa.mxint8"
	numbers = "i8|i16|i32|i64|" + floats
	known   = "i1|i4|i48|f8E8M0FNU|" + numbers + "|" + scaled

	anyProfile = "pro_int|pro_fp"
)

// signatures lists the element types that TOSA defines its operators on.
var signatures = [...]struct {
	ops string
	// slots says, between commas, which places share a type: an operand by
	// its number, the result (r), or the attribute that holds a type (a).
	slots string
	// types has one word for each way to fill the slots, with '|' between
	// choices. After a ':' comes what that needs beyond what its types do,
	// where '*' says that either profile will do.
	types string
}{
	{"abs maximum minimum equal greater greater_equal reduce_sum", "0", "i32|i64|" + floats},
	{"add sub", "0", "i32:* i64|" + floats},
	{"intdiv", "0", "i32|i64:*"},
	{"clz", "0", "i32|i64"},
	{"bitwise_not bitwise_and bitwise_or bitwise_xor arithmetic_right_shift", "0", "i8|i16|i32|i64"},
	{"logical_left_shift logical_right_shift", "0", "i8|i16|i32|i64:*"},
	{"ceil cos erf exp floor log pow reciprocal reduce_product rsqrt sigmoid sin tanh", "0", floats},
	{"logical_not logical_and logical_or logical_xor reduce_all reduce_any", "0", "i1:*"},
	{"negate reduce_max reduce_min", "0r", numbers},
	{"select", "12r", "i1:* " + numbers},
	{"concat", "0r", "i1:* i16:int16 " + numbers + "|" + bytes},
	{"pad reshape reverse slice tile transpose", "0r", "i1:* " + numbers + "|" + bytes},
	{"identity", "0r", "i1|i8|i16|i32:* i4|i48|" + numbers + "|" + bytes},
	{"const", "r", "i1|i8|i16|i32:* i4|i48|" + numbers + "|" + bytes + " f8E8M0FNU|!tosa.mxint8|" + small + ":mxfp"},
	{"clamp", "0r", "i16:int16 i8|" + floats},
	{"max_pool2d", "0r", "i16:int16 i8|" + floats + "|" + bytes},
	{"avg_pool2d", "0r,a", "i16,i32:int16 i8,i32 " + floats + ",f32 f16|" + bytes + ",f16"},
	{"argmax", "0,r", "i16,i32:int16 i8|" + floats + "|" + bytes + ",i32 " + numbers + "|" + bytes + ",i64"},
	{"mul", "01,r", "i8|i16,i32 i32,i32:* i64,i64 f16,f16 bf16,bf16 f32,f32"},
	{"table", "0,1,r", "i8,i8,i8 i16,i16,i32:int16"},
	{"gather scatter", "0r,1", "i8|i16|i32|" + floats + "|" + bytes + ",i32|i64 i64,i64"},
	{"resize", "0,r", "i8,i8|i32 i16,i16|i48:int16 f16,f16 bf16,bf16 f32,f32"},
	{"rescale", "0,r", "i8|i16|i32|i48,i8|i16|i32"},
	{"cast", "0,r", "i1|" + floats + ",i8|i16|i32 i8|i16|i32,i1|" + floats + " i8,i16|i32 i16,i8|i32 i32,i8|i16|i64 i64,i32 " +
		"f16|bf16,f32 f32,f16|bf16 " + floats + "," + bytes + " " + bytes + "," + floats},
	{"matmul", "0,1,r", "i8,i8,i32 i16,i16,i48 f16,f16,f16|f32 bf16,bf16,f32 f32,f32,f32 f8E4M3FN,f8E4M3FN,f16 f8E5M2,f8E5M2,f16 " +
		bytes + "," + bytes + ",f16|f32:" + draft},
	{"conv2d conv3d depthwise_conv2d transpose_conv2d", "0,1,a,2r", "i8,i4|i8,i32,i32 i16,i8,i48,i48 f16,f16,f16|f32,f16 " +
		"bf16,bf16,f32,bf16 f32,f32,f32,f32 f8E4M3FN,f8E4M3FN,f16,f16 f8E5M2,f8E5M2,f16,f16"},
	{"fft2d rfft2d", "0r", "f32:fft"},
	{"cast_from_block_scaled", "0,1,r", scaled + ",f8E8M0FNU,bf16|f32:mxfp"},
	{"cast_to_block_scaled", "0,r", "bf16|f32," + scaled + ":mxfp"},
	{"matmul_t_block_scaled", "02,13,r", scaled + ",f8E8M0FNU,f32:mxfp"},
	{"dim", "0", "i1|" + numbers + "|" + bytes + ":shape:* f8E8M0FNU|!tosa.mxint8|" + small + ":shape:mxfp"},
	{"variable", "a", "i8|f16|f32:variable"},
	{"variable_read", "r", "i8|f16|f32:variable"},
	{"variable_write", "0", "i8|f16|f32:variable"},
	{"cond_if while_loop yield", "", ":controlflow:*"},
	{"add_shape concat_shape div_ceil_shape div_floor_shape exp2_shape log2_ceil_shape log2_floor_shape max_shape min_shape " +
		"mod_shape mul_shape slice_shape sub_shape", "", ":shape:*"},
}

// extensions gives the extension that an element type needs.
var extensions = [...][2]string{{"i4", "int4"}, {"i48", "int16"}, {"i64", "int64"}, {"bf16", "bf16"}, {"f8E4M3FN", "fp8e4m3"}, {"f8E5M2", "fp8e5m2"}}

func among(list, separator, word string) bool {
	for item := range strings.SplitSeq(list, separator) {
		if item == word {
			return true
		}
	}
	return false
}

// elemAt spells the element type at a place of an op, without its sign.
func elemAt(op *ir.Op, place rune) string {
	var t *ir.Type
	switch {
	case place == 'r':
		t = op.Results()[0].Type()
	case place != 'a':
		t = op.Operand(int(place - '0')).Type()
	case op.Is("tosa.variable"):
		t = tosa.VariableType(op)
	default:
		t = op.Attr("acc_type").Type()
	}
	return strings.TrimPrefix(t.Elem().String(), "u")
}

// needsOf returns the features that op needs for its element types. ok is false if TOSA does not define it on them.
func needsOf(op *ir.Op) (needs []string, ok bool) {
	for _, row := range &signatures {
		if !among(row.ops, " ", strings.TrimPrefix(op.Name(), "tosa.")) {
			continue
		}
		var elems []string
		for slot := range strings.SplitSeq(row.slots, ",") {
			elem := ""
			for _, place := range slot {
				if other := elemAt(op, place); elem == "" {
					elem = other
				} else if elem != other {
					return nil, false
				}
			}
			elems = append(elems, elem)
		}
		for word := range strings.FieldsSeq(row.types) {
			parts := strings.Split(word, ":")
			if slices.EqualFunc(strings.Split(parts[0], ","), elems, func(choices, elem string) bool { return among(choices, "|", elem) }) {
				return withImplied(parts[1:], elems), true
			}
		}
		return nil, false
	}
	return nil, true
}

// withImplied adds the profile and extensions that go with some element types.
func withImplied(needs, elems []string) []string {
	profile := "pro_int"
	if slices.ContainsFunc(elems, func(elem string) bool { return strings.Contains(elem, "f") }) {
		profile = "pro_fp"
	}
	if either := slices.Index(needs, "*"); either >= 0 || slices.Contains(elems, "i64") {
		needs, profile = slices.DeleteFunc(needs, func(need string) bool { return need == "*" }), anyProfile
	}
	for _, pair := range &extensions {
		if slices.Contains(elems, pair[0]) && (pair[0][0] != 'f' || !slices.Contains(needs, "mxfp")) {
			if needs = append(needs, pair[1]); pair[0][0] != 'i' {
				profile = "pro_fp"
			}
		}
	}
	return append(needs, profile)
}

func (p *validate) checkTypes(op *ir.Op, t target) error {
	for _, v := range slices.Concat(op.Operands(), op.Results()) {
		elem := v.Type().Elem()
		unsigned := !p.strict && op.Is("tosa.rescale") && among("ui8|ui16|ui32", "|", elem.String())
		if !elem.Is("tosa.shape") && !unsigned && !among(known, "|", elem.String()) {
			return op.Errorf("uses the element type %v, which TOSA does not have", elem)
		}
	}
	needs, ok := needsOf(op)
	if !ok && !p.anyTypes {
		return op.Errorf("goes from %v to %v, and TOSA does not define it on those element types", ir.TypesOf(op.Operands()), ir.TypesOf(op.Results()))
	} else if p.strict {
		return t.require(op, needs...)
	}
	return nil
}
