package nvvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

func defineMMA(d *ir.Dialect) {
	rule(checkDenseMMA).set(d, "mma.sync")
	rule(checkSparseMMA).set(d, "mma.sp.sync")
	scaledMMA(32).set(d, "mma.block_scale")
	scaledMMA(64).set(d, "mma.sp.block_scale")
}

// shape is the sizes in the product of an m by k and a k by n matrix.
type shape struct{ m, n, k int64 }

func (s shape) String() string { return fmt.Sprintf("m%dn%dk%d", s.m, s.n, s.k) }

func shapeOf(op *ir.Op) shape {
	sizes := op.Attr("shape").Elems()
	return shape{sizes[0].Int64(), sizes[1].Int64(), sizes[2].Int64()}
}

func repeat(count int64, t *ir.Type) []*ir.Type { return slices.Repeat(ir.List(t), int(count)) }

// mmaInput is how the elements of a multiplicand are packed in registers.
type mmaInput struct {
	register *ir.Type
	// depth is how far along k one register per thread of a warp reaches, for 8 rows.
	depth int64
}

func inputOf(name string) mmaInput {
	switch name {
	case "f64":
		return mmaInput{ir.F64, 4}
	case "tf32":
		return mmaInput{ir.I32, 4}
	case "f16":
		return mmaInput{halfPair(), 8}
	case "bf16":
		return mmaInput{ir.I32, 8}
	case "s8", "u8":
		return mmaInput{ir.I32, 16}
	case "s4", "u4":
		return mmaInput{ir.I32, 32}
	case "b1":
		return mmaInput{ir.I32, 128}
	}
	return mmaInput{}
}

const (
	smallInts    = "s8 u8 s4 u4"
	narrowFloats = "e4m3 e5m2 e3m2 e2m3 e2m1"
)

// accumulators lists the ways in which a thread can hold count sums.
func accumulators(input string, count int64) [][]*ir.Type {
	switch {
	case input == "f64":
		return ir.List(repeat(count, ir.F64))
	case among(input, smallInts+" b1"):
		return ir.List(repeat(count, ir.I32))
	}
	return ir.List(repeat(count, ir.F32), repeat(count/2, halfPair()))
}

func checkRegisters(what string, given []*ir.Type, allowed ...[]*ir.Type) string {
	if slices.ContainsFunc(allowed, func(types []*ir.Type) bool { return slices.Equal(types, given) }) {
		return ""
	}
	return "needs " + what + " in " + strings.Join(ir.Each(allowed, describeRegisters), " or ") + ", but has " + describeRegisters(given)
}

func describeRegisters(types []*ir.Type) string {
	if distinct := slices.Compact(slices.Clone(types)); len(distinct) == 1 {
		return diag.Plural(len(types), "register") + " of " + types[0].String()
	}
	return fmt.Sprint("the registers ", types)
}

// checkMatrices checks the counts and types of the registers of A, B, C and the result.
func checkMatrices(op *ir.Op, register *ir.Type, a, b, sums int64) string {
	input := op.Enum(multiplicandTypes[0])
	given, results := ir.TypesOf(op.Group("operandC")), accumulators(input, sums)
	if among(input, "tf32 bf16") {
		results = results[:1]
	}
	if shapeOf(op).m == 16 && len(given) > 0 && ptxType(given[0], true) != ptxType(op.Type(), true) {
		return "needs C and its result to hold the same type"
	}
	return cmp.Or(checkRegisters("A", ir.TypesOf(op.Group("operandA")), repeat(a, register)),
		checkRegisters("B", ir.TypesOf(op.Group("operandB")), repeat(b, register)),
		checkRegisters("C", given, accumulators(input, sums)...),
		checkRegisters("its result", llvm.Fields(op.Type()), results...),
		when(among(input, smallInts) && op.Attr("intOverflowBehavior") == nil, "multiplies integers, so needs 'intOverflowBehavior'"))
}

func noVariant(op *ir.Op) string {
	if op.Attr(multiplicandTypes[0]) == nil || op.Attr(multiplicandTypes[1]) == nil {
		return "needs '" + multiplicandTypes[0] + "' and '" + multiplicandTypes[1] + "', which do not follow from its operands"
	}
	return fmt.Sprintf("has no form of shape %v for %s", shapeOf(op), op.Enum(multiplicandTypes[0]))
}

func checkDenseMMA(op *ir.Op) string {
	name, s := op.Enum(multiplicandTypes[0]), shapeOf(op)
	input := inputOf(name)
	switch {
	case input.register == nil || op.Attr(multiplicandTypes[1]) == nil:
		return noVariant(op)
	case name == "f16" && s == shape{8, 8, 4}:
		return checkMatrices(op, input.register, 2, 2, 8)
	case s == shape{8, 8, input.depth} && among(name, smallInts+" b1 f64"):
	case s.m != 16 || s.n != 8 || s.k != input.depth && s.k != 2*input.depth || name == "f64":
		return noVariant(op)
	}
	steps := s.k / input.depth
	return cmp.Or(checkMatrices(op, input.register, s.m/8*steps, steps, s.m/4),
		when(name == "b1" && op.Attr("b1Op") == nil, "multiplies bits, so needs 'b1Op'"),
		needs(op, "layoutA", "row"), needs(op, "layoutB", "col"))
}

func checkSparseMMA(op *ir.Op) string {
	name, s := op.Enum(multiplicandTypes[0]), shapeOf(op)
	input := inputOf(name)
	if among(name, narrowFloats) && s.k == 64 {
		input = mmaInput{ir.I32, 32}
	}
	if input.register == nil || among(name, "b1 f64") || op.Attr(multiplicandTypes[1]) == nil ||
		s.m != 16 || s.n != 8 || s.k != 2*input.depth && s.k != 4*input.depth {
		return noVariant(op)
	}
	steps := s.k / input.depth
	return checkMatrices(op, input.register, steps, steps, 4)
}

// scaledMMA checks a product with block scales. depth is its k for 8-bit
// elements; for 4-bit ones k is twice that.
func scaledMMA(depth int64) rule {
	return func(op *ir.Op) string {
		switch s := shapeOf(op); {
		case op.Def.PropIndex("orderedMetadata") >= 0 && op.Attr("orderedMetadata") == nil:
			return "needs 'orderedMetadata'"
		case s == shape{16, 8, depth}:
			return cmp.Or(needs(op, "kind", "mxf8f6f4"), needs(op, "scaleVecSize", "x1"), needs(op, "blockScaleFormat", "ue8m0"))
		case s != shape{16, 8, 2 * depth}:
			return noVariant(op)
		}
		size, format := "x2", "ue8m0"
		if op.Enum("kind") == "mxf4nvf4" && op.Enum("scaleVecSize") == "x4" {
			size, format = "x4", "ue4m3"
		}
		return cmp.Or(needs(op, multiplicandTypes[0], "e2m1"), needs(op, multiplicandTypes[1], "e2m1"),
			needs(op, "kind", "mxf4 mxf4nvf4"), needs(op, "scaleVecSize", size), needs(op, "blockScaleFormat", format))
	}
}
