package tosaopt

import (
	"slices"

	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// graph builds TOSA ops with the types that follow from their operands.
type graph struct{ *ir.Builder }

func (g graph) op(name string, elem *ir.Type, operands []*ir.Value, attrs ...ir.Named) *ir.Value {
	v := g.ValueWith(name, ir.UnrankedTensor(elem), operands, attrs...)
	if shape, ok := tosa.InferShape(v.Op()); ok {
		v.SetType(ir.Tensor(shape, elem))
	}
	return v
}

func (g graph) on(name string, operands ...*ir.Value) *ir.Value {
	return g.op(name, operands[0].Type().Elem(), operands)
}

func (g graph) shape(sizes ...int64) *ir.Value { return tosa.ConstShape(g.Builder, sizes) }

func (g graph) reshape(v *ir.Value, shape ...int64) *ir.Value {
	return tosa.Reshape(g.Builder, v, shape...)
}

// splat builds a constant with the elements of a type, which may be quantized.
func (g graph) splat(like *ir.Type, value int64, shape ...int64) *ir.Value {
	elem := tosa.Storage(like)
	var scalar *ir.Attr
	if elem.IsFloat() {
		scalar = ir.Float(elem, float64(value))
	} else {
		scalar = ir.Integer(elem, value)
	}
	return g.ValueWith("tosa.const", ir.Tensor(shape, like.Elem()), nil, ir.With("values", ir.SplatOf(ir.Tensor(shape, elem), scalar)))
}

// flip reverses the height and width of a kernel.
func (g graph) flip(weight *ir.Value) *ir.Value {
	for axis := range int64(2) {
		weight = g.op("tosa.reverse", weight.Type().Elem(), ir.List(weight), ir.With("axis", ir.Integer(ir.I32, axis+1)))
	}
	return weight
}

func (g graph) addBias(op *ir.Op, v *ir.Value) *ir.Value {
	return g.Value("tosa.add", op.Type(), v, g.reshape(op.Operand(2), 1, 1, 1, op.Operand(2).Type().Shape()[0]))
}

// hasKnownSizes reports whether nothing but a convolution's batch and bias has a dynamic size.
func hasKnownSizes(op *ir.Op) bool {
	for _, t := range ir.List(op.Operand(0).Type(), op.Type()) {
		if !t.IsRanked() || ir.CountDynamic(t.Shape()[1:]) > 0 {
			return false
		}
	}
	return op.Operand(1).Type().IsStatic() && op.Operand(2).Type().IsRanked()
}

// zeroPoints returns those of a convolution. ok is false unless they are constant.
func zeroPoints(op *ir.Op) (points [2]int64, ok bool) {
	for i := range points {
		if points[i], ok = tosa.ZeroPoint(op.Operand(3+i), false); !ok {
			return points, false
		}
	}
	return points, true
}

// depthwiseToMul rewrites a convolution whose kernel is one pixel.
func depthwiseToMul(rw *rewrite.Rewriter, op *ir.Op) bool {
	g, weight, elem := graph{&rw.Builder}, op.Operand(1), op.Type().Elem()
	points, ok := zeroPoints(op)
	if !ok || !hasKnownSizes(op) || slices.Max(slices.Concat(op.Attr("stride").Ints(), weight.Type().Shape()[:2])) != 1 ||
		slices.ContainsFunc(ir.List(op.Operand(0), weight, op.Result()), func(v *ir.Value) bool { return tosa.Storage(v.Type()) != v.Type().Elem() }) {
		return false
	}
	factors := ir.List(g.reshape(op.Operand(0), append(slices.Clone(op.Operand(0).Type().Shape()), 1)...), weight)
	for i, v := range factors {
		if v.Type().Elem() != elem {
			factors[i] = g.op("tosa.cast", elem, ir.List(v))
		}
	}
	for i, v := range factors {
		if points[i] != 0 {
			factors[i] = g.on("tosa.sub", v, g.splat(elem, points[i], slices.Repeat([]int64{1}, v.Type().Rank())...))
		}
	}
	if pad := op.Attr("pad").Ints(); slices.Max(pad) > 0 {
		factors[0] = g.on("tosa.pad", factors[0], g.shape(0, 0, pad[0], pad[1], pad[2], pad[3], 0, 0, 0, 0), g.splat(elem, 0, 1))
	}
	product := g.on("tosa.mul", factors[0], g.reshape(factors[1], append([]int64{1}, weight.Type().Shape()...)...), g.splat(ir.I8, 0, 1))
	return rw.Replace(op, g.addBias(op, g.reshape(product, op.Type().Shape()...)))
}

func convAttrs(op *ir.Op, pad ...int64) []ir.Named {
	ones := ir.DenseArray(ir.I64, 1, 1)
	return ir.List(ir.With("acc_type", op.Attr("acc_type")), ir.With("dilation", ones), ir.With("stride", ones), ir.With("pad", ir.DenseArray(ir.I64, pad...)))
}

// decomposeTransposeConv convolves with the flipped kernel. With strides, each
// phase of the kernel becomes a channel of its own, and the results are interleaved.
func decomposeTransposeConv(rw *rewrite.Rewriter, op *ir.Op) bool {
	g, input, weight, bias := graph{&rw.Builder}, op.Operand(0), op.Operand(1), op.Operand(2)
	if !hasKnownSizes(op) || !bias.Type().IsStatic() {
		return false
	}
	kernel, stride, pad := weight.Type().Shape(), op.Attr("stride").Ints(), op.Attr("out_pad").Ints()
	if slices.Max(stride) == 1 {
		return rw.ReplaceNew(op, "tosa.conv2d", ir.List(input, g.flip(weight), bias, op.Operand(3), op.Operand(4)),
			convAttrs(op, kernel[1]-1+pad[0], kernel[1]-1+pad[1], kernel[2]-1+pad[2], kernel[2]-1+pad[3])...)
	}
	points, ok := zeroPoints(op)
	if !ok {
		return false
	}
	filters, height, width := kernel[0], (kernel[1]+stride[0]-1)/stride[0], (kernel[2]+stride[1]-1)/stride[1]
	padding := g.shape(0, 0, 0, height*stride[0]-kernel[1], 0, width*stride[1]-kernel[2], 0, 0)
	phases, inputPoint, weightPoint := filters*stride[0]*stride[1], g.splat(input.Type(), points[0], 1), g.splat(weight.Type(), points[1], 1)
	weight = g.reshape(g.on("tosa.pad", weight, padding, weightPoint), filters, height, stride[0], width, stride[1], kernel[3])
	weight = g.flip(g.reshape(tosa.Transpose(g.Builder, weight, 2, 4, 0, 1, 3, 5), phases, height, width, kernel[3]))
	input = g.on("tosa.pad", input, g.shape(0, 0, height-1, height-1, width-1, width-1, 0, 0), inputPoint)
	v := g.op("tosa.conv2d", op.Type().Elem(), ir.List(input, weight, g.splat(bias.Type(), 0, phases),
		g.splat(op.Operand(3).Type(), points[0], 1), g.splat(op.Operand(4).Type(), points[1], 1)), convAttrs(op, 0, 0, 0, 0)...)
	batch, rows, columns := v.Type().Shape()[0], v.Type().Shape()[1], v.Type().Shape()[2]
	v = tosa.Transpose(g.Builder, g.reshape(v, batch, rows, columns, stride[0], stride[1], filters), 0, 1, 3, 2, 4, 5)
	return rw.Replace(op, g.addBias(op, g.crop(g.reshape(v, batch, rows*stride[0], columns*stride[1], filters), pad, op.Type().Shape())))
}

// crop cuts or pads the height and width of v to those of a shape.
func (g graph) crop(v *ir.Value, pad, shape []int64) *ir.Value {
	start, size, padding := make([]int64, 4), slices.Clone(v.Type().Shape()), make([]int64, 8)
	for dim := 1; dim <= 2; dim++ {
		before := pad[2*dim-2]
		start[dim], padding[2*dim] = max(0, -before), max(0, before)
		size[dim] = min(size[dim]-start[dim], shape[dim]-padding[2*dim])
		padding[2*dim+1] = shape[dim] - padding[2*dim] - size[dim]
	}
	return g.on("tosa.pad", g.on("tosa.slice", v, g.shape(start...), g.shape(size...)), g.shape(padding...), g.splat(v.Type(), 0, 1))
}
