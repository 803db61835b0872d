package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/interp"
)

var one = []int64{1}

// tosa writes an op and prints its result.
func (g *generator) tosa(name, attrs string, shape []int64, elem *ir.Type, operands ...operand) {
	t := tensorType(shape, elem)
	g.print(g.define(t, "tosa.%s %s {%s} : (%s) -> %s", name, names(operands), attrs, typesOf(operands), t), shape, elem)
}

func (g *generator) shape(sizes ...int64) operand {
	t := fmt.Sprintf("!tosa.shape<%d>", len(sizes))
	return g.define(t, "tosa.const_shape {values = dense<%s> : tensor<%dxindex>} : () -> %s", interp.List(sizes), len(sizes), t)
}

// zeroPoint is 0 but for i8.
func (g *generator) zeroPoint(elem *ir.Type) operand {
	if elem == ir.I8 {
		return g.small(one, elem)
	}
	return g.listed(elem, one, 0)
}

func (g *generator) narrowed(shape []int64) []int64 {
	return ir.Each(shape, func(size int64) int64 { return pickOne(g, size, size, 1) })
}

func tosaRecipes() (recipes []recipe) {
	each := func(names string, write func(g *generator, name string)) {
		for name := range strings.FieldsSeq(names) {
			recipes = append(recipes, func(g *generator) { write(g, name) })
		}
	}
	unary := func(names string, low, high int64, types ...*ir.Type) {
		each(names, func(g *generator, name string) {
			shape, t := g.anyShape(), pickOne(g, types...)
			g.tosa(name, "", shape, t, g.constant(shape, t, low, high))
		})
	}
	binary := func(names string, low, high int64, out *ir.Type, types ...*ir.Type) {
		each(names, func(g *generator, name string) {
			shape, t, attrs := g.anyShape(), pickOne(g, types...), ""
			if name == "arithmetic_right_shift" {
				attrs = fmt.Sprint("round = ", g.IntN(2) == 0)
			}
			x := g.small(shape, t)
			if name == "pow" {
				x = g.constant(shape, t, 1, 40)
			}
			g.tosa(name, attrs, shape, cmp.Or(out, t), x, g.constant(g.narrowed(shape), t, low, high))
		})
	}
	unary("ceil floor exp sin cos tanh erf sigmoid identity", -40, 40, ir.F32)
	unary("log rsqrt reciprocal", 1, 90, ir.F32)
	unary("abs", -40, 40, ir.F32, ir.I32, ir.F16)
	unary("bitwise_not clz", -1<<31, 1<<31-1, ir.I32)
	unary("logical_not", 0, 1, ir.I1)
	binary("add sub maximum minimum", -40, 40, nil, ir.I32, ir.F32, ir.F16)
	binary("equal greater greater_equal", -3, 3, ir.I1, ir.I32, ir.F32)
	binary("bitwise_and bitwise_or bitwise_xor", -128, 127, nil, ir.I8, ir.I32)
	binary("logical_and logical_or logical_xor", 0, 1, nil, ir.I1)
	binary("logical_left_shift logical_right_shift arithmetic_right_shift", 0, 7, nil, ir.I8, ir.I16, ir.I32)
	binary("intdiv", -9, -1, nil, ir.I32)
	binary("pow", -16, 16, nil, ir.F32)
	each("reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum argmax", (*generator).reduction)
	each("mul negate clamp select cast table rescale cond_if", (*generator).parameterised)
	each("concat pad reshape reverse slice tile transpose gather scatter", (*generator).movement)
	each("conv2d conv3d depthwise_conv2d avg_pool2d max_pool2d", (*generator).sliding)
	each("fft2d rfft2d", (*generator).fourier)
	return append(recipes, (*generator).matmul, (*generator).resize)
}

func (g *generator) reduction(name string) {
	shape, t := g.anyShape(), pickOne(g, ir.I32, ir.F32)
	if name == "reduce_all" || name == "reduce_any" {
		t = ir.I1
	}
	axis := g.IntN(len(shape))
	x, attrs, reduced := g.constant(shape, t, -4, 4), fmt.Sprintf("axis = %d : i32", axis), slices.Clone(shape)
	if reduced[axis] = 1; name == "argmax" {
		reduced, t = slices.Delete(reduced, axis, axis+1), ir.I32
	}
	g.tosa(name, attrs, reduced, t, x)
}

func (g *generator) parameterised(name string) {
	// The operand is no splat, since MLIR folds a widening product of splats wrongly.
	shape, t := append(g.anyShape(), 3), pickOne(g, ir.I8, ir.I16, ir.I32, ir.F32)
	x := g.constant(shape, t, -128, 127)
	switch name {
	case "mul":
		shift, out := int64(0), ir.I32
		if t == ir.I32 {
			shift = g.between(0, 9)
		} else if t.IsFloat() {
			out = t
		}
		g.tosa(name, "", shape, out, x, g.small(g.narrowed(shape), t), g.listed(ir.I8, one, shift))
	case "negate":
		g.tosa(name, "", shape, t, x, g.zeroPoint(t), g.zeroPoint(t))
	case "clamp":
		g.tosa(name, fmt.Sprintf("min_val = %v, max_val = %v", number(t, g.between(-50, 0)), number(t, g.between(0, 50))), shape, t, x)
	case "select":
		g.tosa(name, "", shape, t, g.constant(g.narrowed(shape), ir.I1, 0, 1), x, g.small(g.narrowed(shape), t))
	case "cast":
		g.tosa(name, "", shape, pickOne(g, ir.I1, ir.I8, ir.I16, ir.I32, ir.F16, ir.F32), g.constant(shape, t, -2000, 2000))
	case "table":
		if g.IntN(2) == 0 {
			g.tosa(name, "", shape, ir.I8, g.constant(shape, ir.I8, -128, 127), g.small([]int64{256}, ir.I8))
		} else {
			g.tosa(name, "", shape, ir.I32, g.constant(shape, ir.I16, -32768, 32767), g.constant([]int64{513}, ir.I16, -9999, 9999))
		}
	case "rescale":
		g.rescale(shape)
	case "cond_if":
		g.print(g.define(x.typ, `tosa.cond_if %s : tensor<i1> -> %s { tosa.yield %s : %[2]s } else { tosa.yield %[4]s : %[2]s }`,
			g.constant(nil, ir.I1, 0, 1).name, x.typ, x.name, g.small(shape, t).name), shape, t)
	}
}

func (g *generator) rescale(shape []int64) {
	in, out := pickOne(g, ir.I8, ir.I16, ir.I32), pickOne(g, ir.I8, ir.I16, ir.I32)
	channels, perChannel := one, g.IntN(2) == 0
	if perChannel {
		channels = shape[len(shape)-1:]
	}
	multiplier := pickOne(g, ir.I16, ir.I32, ir.I32)
	bits, rounding := int64(multiplier.Width()), "SINGLE_ROUND"
	if multiplier == ir.I32 && g.IntN(2) == 0 {
		rounding = "DOUBLE_ROUND"
	}
	g.tosa("rescale", fmt.Sprintf("scale32 = %t, rounding_mode = %s, per_channel = %t, input_unsigned = false, output_unsigned = false", bits == 32, rounding, perChannel),
		shape, out, g.constant(shape, in, -8000, 8000), g.constant(channels, multiplier, 0, 1<<(bits-1)-1),
		g.constant(channels, ir.I8, bits-1, bits+5), g.zeroPoint(in), g.zeroPoint(out))
}

func (g *generator) movement(name string) {
	shape, t := g.sizes(3, 1, 4), pickOne(g, ir.I8, ir.F32)
	x, axis, result := g.small(shape, t), g.IntN(3), slices.Clone(shape)
	along := fmt.Sprintf("axis = %d : i32", axis)
	switch name {
	case "concat":
		result[axis] *= 2
		g.tosa(name, along, result, t, x, g.small(shape, t))
	case "reverse":
		g.tosa(name, along, shape, t, x)
	case "reshape":
		g.tosa(name, "", []int64{shape[2], shape[0] * shape[1]}, t, x, g.shape(shape[2], shape[0]*shape[1]))
	case "transpose":
		order := g.Perm(3)
		g.tosa(name, fmt.Sprintf("perms = array<i32: %d, %d, %d>", order[0], order[1], order[2]), ir.Each(order, func(dim int) int64 { return shape[dim] }), t, x)
	case "pad":
		pads := g.sizes(6, 0, 2)
		for i, pad := range pads {
			result[i/2] += pad
		}
		g.tosa(name, "", result, t, x, g.shape(pads...), g.small(one, t))
	case "slice":
		start := make([]int64, 3)
		start[axis] = g.Int64N(shape[axis])
		result[axis] = g.between(1, shape[axis]-start[axis])
		g.tosa(name, "", result, t, x, g.shape(start...), g.shape(result...))
	case "tile":
		times := g.sizes(3, 1, 2)
		g.tosa(name, "", []int64{shape[0] * times[0], shape[1] * times[1], shape[2] * times[2]}, t, x, g.shape(times...))
	case "gather":
		g.tosa(name, "", []int64{shape[0], 5, shape[2]}, t, x, g.constant([]int64{shape[0], 5}, ir.I32, 0, shape[1]-1))
	case "scatter":
		g.tosa(name, "", shape, t, x, g.constant([]int64{shape[0], 1}, ir.I32, 0, shape[1]-1), g.small([]int64{shape[0], 1, shape[2]}, t))
	}
}

// sliding picks the output first, and then the input that gives it.
func (g *generator) sliding(name string) {
	n, t, acc := 2+strings.Count(name, "3d"), ir.F32, ir.F32
	if g.IntN(2) == 0 {
		t, acc = ir.I8, ir.I32
	}
	outputs, kernel, steps, dilations := g.sizes(n, 2, 3), g.sizes(n, 1, 3), g.sizes(n, 1, 2), g.sizes(n, 1, 2)
	pooling := strings.Contains(name, "pool")
	var inputs, pads []int64
	for i := range n {
		if pooling {
			dilations[i] = 1
		}
		before, after := g.Int64N(min(kernel[i], 2)), g.Int64N(min(kernel[i], 2))
		pads, inputs = append(pads, before, after), append(inputs, (outputs[i]-1)*steps[i]+(kernel[i]-1)*dilations[i]+1-before-after)
	}
	batch, channels, filters := g.sizes(1, 1, 2), g.sizes(1, 1, 3), g.sizes(1, 1, 3)
	x, attrs := g.small(slices.Concat(batch, inputs, channels), t), fmt.Sprintf("pad = %s, stride = %s, ", int64s(pads...), int64s(steps...))
	weights := slices.Concat(filters, kernel, channels)
	switch name {
	case "max_pool2d":
		g.tosa(name, attrs+"kernel = "+int64s(kernel...), slices.Concat(batch, outputs, channels), t, x)
		return
	case "avg_pool2d":
		g.tosa(name, fmt.Sprintf("%skernel = %s, acc_type = %v", attrs, int64s(kernel...), acc), slices.Concat(batch, outputs, channels), t, x, g.zeroPoint(t), g.zeroPoint(t))
		return
	case "depthwise_conv2d":
		weights, filters = slices.Concat(kernel, channels, filters), []int64{channels[0] * filters[0]}
	}
	g.tosa(name, fmt.Sprintf("%sdilation = %s, acc_type = %v", attrs, int64s(dilations...), acc), slices.Concat(batch, outputs, filters), acc,
		x, g.small(weights, t), g.small(filters, acc), g.zeroPoint(t), g.zeroPoint(t))
}

func (g *generator) matmul() {
	s, types := g.sizes(4, 1, 5), pickOne(g, [2]*ir.Type{ir.F32, ir.F32}, [2]*ir.Type{ir.I8, ir.I32})
	g.tosa("matmul", "", s[:3], types[1], g.small([]int64{s[0], s[1], s[3]}, types[0]), g.small([]int64{s[0], s[3], s[2]}, types[0]),
		g.zeroPoint(types[0]), g.zeroPoint(types[0]))
}

func (g *generator) resize() {
	shape, mode := g.sizes(4, 2, 3), pickOne(g, "BILINEAR", "NEAREST_NEIGHBOR")
	in, out := ir.F32, ir.F32
	if g.IntN(2) == 0 {
		if in, out = ir.I8, ir.I8; mode == "BILINEAR" {
			out = ir.I32
		}
	}
	result, scale, offset, border := slices.Clone(shape), g.sizes(4, 1, 4), make([]int64, 2), make([]int64, 2)
	for i := range border {
		offset[i] = g.Int64N(scale[2*i]) // MLIR lowers a negative one wrongly
		reach := (shape[i+1]-1)*scale[2*i] - offset[i]
		border[i], result[i+1] = -(reach % scale[2*i+1]), reach/scale[2*i+1]+1
	}
	g.tosa("resize", "mode = "+mode, result, out, g.small(shape, in), g.shape(scale...), g.shape(offset...), g.shape(border...))
}

func (g *generator) fourier(name string) {
	shape := []int64{g.between(1, 2), 1 << g.IntN(3), 2 << g.IntN(2)}
	operands, attrs := []operand{g.constant(shape, ir.F32, -8, 8)}, ""
	if name == "fft2d" {
		operands, attrs = append(operands, g.constant(shape, ir.F32, -8, 8)), fmt.Sprint("inverse = ", g.IntN(2) == 0)
	} else {
		shape[2] = shape[2]/2 + 1
	}
	t := tensorType(shape, ir.F32)
	fmt.Fprintf(&g.text, "  %%re, %%im = tosa.%s %s {%s} : (%s) -> (%s, %[5]s)\n", name, names(operands), attrs, typesOf(operands), t)
	g.print(operand{"%re", t}, shape, ir.F32)
	g.print(operand{"%im", t}, shape, ir.F32)
}
