package tosa

import (
	"cmp"
	"math/bits"
	"slices"

	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
)

// This file checks the operators that combine many elements into each of theirs.

func defineKernelVerifiers(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyConv, d.Ops("conv2d conv3d depthwise_conv2d transpose_conv2d")...)
	ir.VerifyHook.Set(verifyPool, d.Ops("avg_pool2d max_pool2d")...)
	ir.VerifyHook.Set(verifyMatMul, d.Op("matmul"))
	ir.VerifyHook.Set(verifyBlockMatMul, d.Op("matmul_t_block_scaled"))
	ir.VerifyHook.Set(verifyFFT, d.Ops("fft2d rfft2d")...)
	ir.VerifyHook.Set(verifyResize, d.Op("resize"))
}

func verifyAtLeast(op *ir.Op, least int64, names ...string) error {
	for _, name := range names {
		if values := op.Attr(name).Ints(); len(values) > 0 && slices.Min(values) < least {
			return op.Errorf("needs every number in '%s' to be at least %d, but has %v", name, least, values)
		}
	}
	return nil
}

// verifySteps checks spatial dimension i of the result against the window's travel.
func verifySteps(op *ir.Op, i int) error {
	distance, step := travel(op, i)
	if step == 0 {
		return nil
	} else if distance%step != 0 {
		return op.Errorf("needs steps of %d to cover dimension %d exactly, but %d is left over", step, i+1, distance%step)
	}
	if size := sizeAt(op.Result(), i+1); !ir.CompatibleSize(size, distance/step+1) {
		return op.Errorf("must give size %d in dimension %d, but gives %d", distance/step+1, i+1, size)
	}
	return nil
}

func verifyAccumulator(op *ir.Op, allowed ...*ir.Type) error {
	if acc := op.Attr("acc_type").Type(); !slices.Contains(allowed, acc) {
		return op.Errorf("needs 'acc_type' to be one of %v for %v, but it is %v", allowed, op.Operand(0).Type(), acc)
	}
	return nil
}

// accumulators returns the types in which elements of a type may be summed.
func accumulators(op *ir.Op, elem *ir.Type) []*ir.Type {
	switch pools := op.Is("tosa.avg_pool2d"); {
	case elem.IsInt() && (pools || elem.Width() == 8):
		return ir.List(ir.I32)
	case elem.IsInt() && elem.Width() == 16:
		return ir.List(ir.Int(48))
	case elem == ir.F16:
		return ir.List(ir.F16, ir.F32)
	case elem == ir.BF16 || elem == ir.F32:
		return ir.List(ir.F32)
	case elem.IsFloat() && elem.Width() == 8 && !pools:
		return ir.List(ir.F16)
	}
	return ir.List(op.Attr("acc_type").Type())
}

func verifyConvTypes(op *ir.Op) error {
	input, weight, bias, out := Storage(op.Operand(0).Type()), Storage(op.Operand(1).Type()), Storage(op.Operand(2).Type()), Storage(op.Type())
	eightBitFloat := func(t *ir.Type) bool { return t.IsFloat() && t.Width() == 8 }
	if input.IsFloat() != weight.IsFloat() || (eightBitFloat(input) || eightBitFloat(weight)) && input != weight {
		return op.Errorf("cannot convolve %v with weights of %v", input, weight)
	}
	if bias.IsFloat() && out.IsFloat() && bias != out {
		return op.Errorf("needs its bias to have the result's element type, %v", out)
	}
	return cmp.Or(verifyZeroPoint(op, op.Operand(0), "input_zp"), verifyZeroPoint(op, op.Operand(1), "weight_zp"),
		verifyAccumulator(op, accumulators(op, input)...))
}

func verifyConv(op *ir.Op) error {
	if err := cmp.Or(verifyConvTypes(op), verifyAtLeast(op, 0, "pad"), verifyAtLeast(op, 1, "stride", "dilation")); err != nil {
		return err
	}
	strides, pad := op.Attr("stride").Ints(), op.Attr("out_pad").Ints()
	for i := range strides {
		if kernel := KernelSize(op, i); pad != nil && kernel != ir.Dynamic && min(pad[2*i], pad[2*i+1]) <= -kernel {
			return op.Errorf("needs 'out_pad' to be above %d in dimension %d", -kernel, i+1)
		}
		if err := verifySteps(op, i); err != nil {
			return err
		}
	}
	if bias, channels := sizeAt(op.Operand(2), 0), sizeAt(op.Result(), len(strides)+1); bias != 1 && !ir.CompatibleSize(bias, channels) {
		return op.Errorf("needs one bias, or one for each of its %d output channels, but has %d", channels, bias)
	}
	return nil
}

func verifyPool(op *ir.Op) error {
	if err := cmp.Or(verifySameElem(op, op.Operand(0), op.Result()), verifyAtLeast(op, 0, "pad"), verifyAtLeast(op, 1, "kernel", "stride")); err != nil {
		return err
	}
	pad := op.Attr("pad").Ints()
	for i, kernel := range op.Attr("kernel").Ints() {
		if max(pad[2*i], pad[2*i+1]) >= kernel {
			return op.Errorf("needs its padding to be smaller than its kernel")
		}
		if err := verifySteps(op, i); err != nil {
			return err
		}
	}
	if op.Is("tosa.max_pool2d") {
		return nil
	}
	return cmp.Or(verifyAccumulator(op, accumulators(op, Storage(op.Operand(0).Type()))...),
		verifyZeroPoint(op, op.Operand(0), "input_zp"), verifyZeroPoint(op, op.Result(), "output_zp"))
}

func verifyMatMul(op *ir.Op) error {
	if a, b := op.Operand(0).Type(), op.Operand(1).Type(); quant.Is(a.Elem()) != quant.Is(b.Elem()) || quant.Is(a.Elem()) && Storage(a).Width() != Storage(b).Width() {
		return op.Errorf("needs both inputs to be quantized to one width, or neither, but has %v and %v", a, b)
	}
	return cmp.Or(verifyZeroPoint(op, op.Operand(0), "a_zp"), verifyZeroPoint(op, op.Operand(1), "b_zp"))
}

func verifyBlockMatMul(op *ir.Op) error {
	d := (&dims{op: op}).read(op.Operand(0), "NHC").read(op.Operand(1), "NHS").read(op.Operand(2), "DWC").read(op.Operand(3), "DWS").read(op.Result(), "NHW")
	d.require(d.size('D') == 1 || ir.CompatibleSize(d.size('D'), d.size('N')), "needs a batch of 1 or %d in its second input", d.size('N'))
	if channels := d.size('C'); channels != ir.Dynamic {
		d.require(channels%blockSize == 0 && ir.CompatibleSize(d.size('S'), channels/blockSize), "needs one scale for each whole block of %d channels", blockSize)
	}
	return cmp.Or(verifySameElem(op, op.Operand(0), op.Operand(2)), d.err)
}

func verifyFFT(op *ir.Op) error {
	d := (&dims{op: op}).read(op.Operand(0), "NHW").read(op.Result(), "NHV").read(op.Results()[1], "NHV")
	d.require(op.Type().Elem().IsFloat(), "works on floats, but has %v", op.Type())
	for _, size := range [...]int64{d.size('H'), d.size('W')} {
		d.require(bits.OnesCount64(uint64(size)) == 1, "needs a height and width that are powers of 2, but has %d", size)
	}
	if width := d.size('W'); op.Is("tosa.rfft2d") && width != ir.Dynamic {
		d.require(ir.CompatibleSize(d.size('V'), width/2+1), "must give a width of %d, but gives %d", width/2+1, d.size('V'))
	}
	return d.err
}

func verifyResize(op *ir.Op) error {
	scale, known := ShapeOf(op.Input("scale"))
	if !op.Type().IsRanked() || !known {
		return nil
	}
	if slices.Min(scale) <= 0 {
		return op.Errorf("needs positive scales, but has %v", scale)
	}
	for i := range 2 {
		// A dimension of size 1 may be broadcast to any size.
		if sizeAt(op.Operand(0), i+1) != 1 {
			if err := verifySteps(op, i); err != nil {
				return err
			}
		}
	}
	return nil
}
