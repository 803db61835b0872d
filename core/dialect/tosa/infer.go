package tosa

import (
	"cmp"
	"slices"
	"strings"

	"mlirplay/core/dialect/tensor"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// InferShape returns the shape that an op's operands and attributes give its
// first result. ok is false if not even the rank follows from them.
func InferShape(op *ir.Op) (shape []int64, ok bool) {
	if len(op.Operands()) == 0 {
		return nil, false
	}
	input, name := op.Operand(0).Type(), strings.TrimPrefix(op.Name(), "tosa.")
	size := func(operand, dim int) int64 { return sizeAt(op.Operand(operand), dim) }
	switch name {
	case "conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d", "avg_pool2d", "max_pool2d", "resize":
		shape = windowedShape(op)
		return shape, !slices.ContainsFunc(shape, func(size int64) bool { return size <= 0 && size != ir.Dynamic })
	case "matmul":
		return ir.List(max(size(0, 0), size(1, 0)), size(0, 1), size(1, 2)), true
	case "matmul_t_block_scaled":
		batch := max(size(0, 0), size(1, 0))
		if other := max(size(2, 0), size(3, 0)); other != 1 {
			batch = max(batch, other)
		}
		return ir.List(batch, max(size(0, 1), size(1, 1)), max(size(2, 1), size(3, 1))), true
	case "gather":
		return ir.List(max(size(0, 0), size(1, 0)), size(1, 1), size(0, 2)), true
	case "scatter":
		return ir.List(max(size(0, 0), size(1, 0), size(2, 0)), size(0, 1), max(size(0, 2), size(2, 2))), true
	case "concat":
		return concatShape(op)
	case "reshape", "slice", "pad", "tile":
		return layoutShape(op, input)
	case "transpose":
		if !input.IsRanked() {
			return nil, false
		}
		return iface.Pick(input.Shape(), op.Attr("perms").Ints()), true
	case "rfft2d":
		if shape = slices.Clone(input.Shape()); size(0, 2) != ir.Dynamic {
			shape[2] = shape[2]/2 + 1
		}
		return shape, input.IsRanked()
	case "cast", "cast_from_block_scaled", "cast_to_block_scaled", "clamp", "fft2d", "identity", "negate", "rescale", "reverse", "table":
		return input.Shape(), input.IsRanked()
	case "mul":
		return broadcastShape(op.Operands()[:2])
	}
	if name == "argmax" || strings.HasPrefix(name, "reduce_") {
		return reducedShape(op, input), input.IsRanked()
	}
	if op.Def.HasTag("TosaElementwiseOperator") {
		return broadcastShape(op.Operands())
	}
	return nil, false
}

// verifyInferred checks an op's result against InferShape.
func verifyInferred(op *ir.Op) error {
	if shape, ok := InferShape(op); ok {
		return verifyShape(op, op.Type(), shape)
	}
	return nil
}

func broadcastShape(values []*ir.Value) (shape []int64, ok bool) {
	for _, v := range values {
		if shape, ok = ods.Broadcast(shape, v.Type().Shape()); !ok || !v.Type().IsRanked() {
			return nil, false
		}
	}
	return shape, true
}

func reducedShape(op *ir.Op, input *ir.Type) []int64 {
	switch shape, axis := slices.Clone(input.Shape()), axisOf(op); {
	case axis >= len(shape):
		return shape
	case op.Is("tosa.argmax"):
		return slices.Delete(shape, axis, axis+1)
	default:
		return slices.Replace(shape, axis, axis+1, 1)
	}
}

func rankedOperands(op *ir.Op) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(op.Operands()), func(v *ir.Value) bool { return !v.Type().IsRanked() })
}

func concatShape(op *ir.Op) (shape []int64, ok bool) {
	ranked := rankedOperands(op)
	if len(ranked) == 0 || axisOf(op) >= ranked[0].Type().Rank() {
		return nil, false
	}
	if shape, ok = tensor.ConcatShape(ranked, axisOf(op)); ok && len(ranked) < len(op.Operands()) {
		shape[axisOf(op)] = ir.Dynamic
	}
	return shape, ok
}

// layoutShape is InferShape for the ops whose second operand is a shape.
func layoutShape(op *ir.Op, input *ir.Type) (shape []int64, ok bool) {
	numbers, known := ShapeOf(op.Operand(1))
	rank := shapeLength(op.Operand(1))
	if op.Is("tosa.pad") {
		rank /= 2
	}
	shape = slices.Repeat(ir.List(ir.Dynamic), rank)
	if !known {
		return shape, true
	}
	for dim := range shape {
		switch size := sizeAt(op.Operand(0), dim); {
		case op.Is("tosa.reshape"):
			shape[dim] = dynamicIfNegative(numbers[dim])
		case op.Is("tosa.slice"):
			shape[dim] = sliceSize(size, numbers[dim], op.Operand(2), dim)
		case size == ir.Dynamic:
		case op.Is("tosa.tile") && numbers[dim] > 0:
			shape[dim] = size * numbers[dim]
		case op.Is("tosa.pad") && min(numbers[2*dim], numbers[2*dim+1]) >= 0:
			shape[dim] = size + numbers[2*dim] + numbers[2*dim+1]
		}
	}
	if open := slices.Index(shape, ir.Dynamic); op.Is("tosa.reshape") && open >= 0 && input.IsStatic() {
		shape[open] = 1
		shape[open] = input.NumElements() / max(1, ir.Product(shape))
	}
	return shape, true
}

// sliceSize returns ir.Dynamic for a slice that is out of bounds.
func sliceSize(extent, start int64, sizes *ir.Value, dim int) int64 {
	switch lengths, known := ShapeOf(sizes); {
	case !known || start < 0 || extent != ir.Dynamic && start+max(1, lengths[dim]) > extent:
	case lengths[dim] > 0:
		return lengths[dim]
	case lengths[dim] == -1 && extent != ir.Dynamic:
		return extent - start
	}
	return ir.Dynamic
}

// KernelSize returns the size of an op's window along spatial dimension i.
func KernelSize(op *ir.Op, i int) int64 {
	if kernel := op.Attr("kernel"); kernel != nil {
		return kernel.Ints()[i]
	} else if op.Is("tosa.depthwise_conv2d") {
		return sizeAt(op.Operand(1), i)
	}
	return sizeAt(op.Operand(1), i+1)
}

// travel says how far a window moves along spatial dimension i, and in what
// steps. The result has one more element than that makes steps. step is 0 if
// they are not known.
func travel(op *ir.Op, i int) (distance, step int64) {
	size := sizeAt(op.Operand(0), i+1)
	if op.Is("tosa.resize") {
		scale, hasScale := ShapeOf(op.Input("scale"))
		offset, hasOffset := ShapeOf(op.Input("offset"))
		if border, hasBorder := ShapeOf(op.Input("border")); size != ir.Dynamic && hasScale && hasOffset && hasBorder {
			return (size-1)*scale[2*i] - offset[i] + border[i], scale[2*i+1]
		}
		return 0, 0
	}
	kernel, stride, pad := KernelSize(op, i), op.Attr("stride").Ints()[i], cmp.Or(op.Attr("pad"), op.Attr("out_pad")).Ints()
	switch padding := pad[2*i] + pad[2*i+1]; {
	case size == ir.Dynamic || kernel == ir.Dynamic:
		return 0, 0
	case op.Is("tosa.transpose_conv2d"):
		return (size-1)*stride + padding + kernel - 1, 1
	case op.Attr("dilation") != nil:
		return size - 1 + padding - (kernel-1)*op.Attr("dilation").Ints()[i], stride
	default:
		return size + padding - kernel, stride
	}
}

func windowedShape(op *ir.Op) []int64 {
	shape := ir.List(sizeAt(op.Operand(0), 0))
	for i := range max(2, len(op.Attr("stride").Ints())) {
		size := ir.Dynamic
		if distance, step := travel(op, i); step > 0 {
			size = distance/step + 1
		}
		shape = append(shape, size)
	}
	channels := sizeAt(op.Operand(0), 3)
	if !strings.Contains(op.Name(), "conv") {
		return append(shape, channels)
	}
	weight := op.Operand(1)
	switch channels = max(channels, sizeAt(weight, 2)); {
	case !op.Is("tosa.depthwise_conv2d"):
		channels = sizeAt(weight, 0)
	case channels != ir.Dynamic && sizeAt(weight, 3) != ir.Dynamic:
		channels *= sizeAt(weight, 3)
	default:
		channels = ir.Dynamic
	}
	if bias := sizeAt(op.Operand(2), 0); channels == ir.Dynamic && bias != 1 {
		channels = bias
	}
	return append(shape, channels)
}
