// Package tosa gives the TOSA dialect its meaning, by the rules of TOSA 1.0.
// What that calls unpredictable is undefined behaviour here.
package tosa

import (
	"maps"

	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{
		"const": interp.Literal("values"), "const_shape": interp.Literal("values"),
		"identity": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return f.Array(0) }),

		"conv2d": interp.Makes(convolve), "conv3d": interp.Makes(convolve),
		"depthwise_conv2d": interp.Makes(depthwise), "transpose_conv2d": interp.Makes(transposed), "matmul": interp.Makes(matmul),
		"avg_pool2d": interp.Makes(averagePool), "max_pool2d": interp.Makes(maxPool), "argmax": interp.Makes(argmax),
		"reduce_all": reduction("and"), "reduce_any": reduction("or"), "reduce_sum": reduction("add"),
		"reduce_product": reduction("mul"), "reduce_min": reduction("min"), "reduce_max": reduction("max"),
		"fft2d": interp.Does(fft), "rfft2d": interp.Does(fft), "resize": interp.Makes(resize),

		"reshape": interp.Makes(reshape), "reverse": interp.Makes(reverse), "slice": interp.Makes(slice),
		"pad": interp.Makes(pad), "tile": interp.Makes(tile), "gather": interp.Makes(gather), "scatter": interp.Makes(scatter),
		"transpose": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			return f.Array(0).Pick(dimensions(f, f.Array(0), op.Attr("perms").Ints()...)...)
		}),
		"concat": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return concat(f, f.Arrays("input1")) }),

		"cond_if": interp.Does(condIf), "while_loop": interp.Does(whileLoop), "yield": interp.Nothing,
		"variable":       interp.Nothing,
		"variable_read":  interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return variable(f, op).Array() }),
		"variable_write": interp.Does(func(f *interp.Frame, op *ir.Op) { *variable(f, op) = f.Operand(0).Keep() }),
	}
	maps.Copy(rules, elementwiseRules())
	maps.Copy(rules, shapeRules())
	return rules
}

// ranked returns an operand, whose type may not state the rank that it must have.
func ranked(f *interp.Frame, i, rank int) *interp.Array {
	a := f.Array(i)
	if len(a.Shape) != rank {
		panic(f.Undefined("shape mismatch", "operand %d has shape %s, but needs rank %d", i, interp.List(a.Shape), rank))
	}
	return a
}

// dimensions returns dims, once it has checked that a has them.
func dimensions(f *interp.Frame, a *interp.Array, dims ...int64) []int64 {
	for _, dim := range dims {
		if dim < 0 || dim >= int64(len(a.Shape)) {
			panic(f.Undefined("dimension out of range", "dimension %d is asked of shape %s", dim, interp.List(a.Shape)))
		}
	}
	return dims
}

// axisOf returns the op's axis, which must be a dimension of a.
func axisOf(f *interp.Frame, a *interp.Array) int64 {
	return dimensions(f, a, f.Site.Op.Attr("axis").Int64())[0]
}

// single returns the one element of a.
func single(f *interp.Frame, a *interp.Array) interp.Value { return f.Reshape(a, nil).Get() }

// holds reads a condition.
func holds(f *interp.Frame, condition *interp.Array) bool {
	v := single(f, condition)
	if v.Ref != nil {
		panic(f.Tainted("branch on", v.Taint(), nil))
	}
	return v.Bits != 0
}

func giveAll(f *interp.Frame, values []interp.Value) {
	for i, v := range values {
		f.GiveArray(i, v.Array())
	}
}

func condIf(f *interp.Frame, _ *ir.Op) {
	chosen := f.Site.Regions[1]
	if holds(f, f.Array(0)) {
		chosen = f.Site.Regions[0]
	}
	giveAll(f, chosen.Call(f, f.Group("input_list")...))
}

func whileLoop(f *interp.Frame, _ *ir.Op) {
	condition, body := f.Site.Regions[0], f.Site.Regions[1]
	values := ir.Each(f.Read(f.Site.In), interp.Value.Keep)
	for holds(f, condition.Call(f, values...)[0].Array()) {
		values = ir.Each(body.Call(f, values...), interp.Value.Keep)
	}
	giveAll(f, values)
}

func variable(f *interp.Frame, op *ir.Op) *interp.Value {
	declaration := f.Symbol(op, ir.SymbolRef(op.Attr("name").Text()))
	return f.Global(declaration, func() interp.Value {
		if initial := declaration.Attr("initial_value"); initial != nil {
			return f.Elements(initial).Value()
		}
		shape := ir.Each(declaration.Attr("var_shape").Ints(), func(size int64) int64 { return max(size, 0) })
		return f.Splat(declaration.Attr("type").Type(), shape, f.Uninitialised(declaration)).Value()
	})
}
