package tosalower

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

// rescaler collects the inputs of the linalg.generic for a tosa.rescale.
type rescaler struct {
	emitter
	inputs []*ir.Value
	maps   []*affine.Map
}

// reader gives a scalar within the body of a linalg.generic.
type reader func(args []*ir.Value) *ir.Value

// input adds a tensor that has one element, or one for each channel.
func (r *rescaler) input(v *ir.Value, perChannel bool) reader {
	rank, at := r.result.Rank(), len(r.inputs)
	m := affine.MinorIdentity(rank, choose(perChannel, 1, 0))
	if !perChannel {
		v = r.collapse(r.castTo(v.Type().WithShape([]int64{1}), v), nil)
	}
	r.inputs, r.maps = append(r.inputs, v), append(r.maps, m)
	return func(args []*ir.Value) *ir.Value { return args[at] }
}

// factor reads the multiplier or the shift. values is nil unless it is constant.
func (r *rescaler) factor(v *ir.Value, t *ir.Type, values []int64) reader {
	switch len(values) {
	case 0:
		return r.input(v, r.op.Attr("per_channel").Bool())
	case 1:
		scalar := r.int(t, values[0])
		return func([]*ir.Value) *ir.Value { return scalar }
	}
	elems := ir.Each(values, func(value int64) *ir.Attr { return ir.Integer(t, value) })
	return r.input(arith.Constant(r.Builder, ir.Dense(ir.Tensor([]int64{int64(len(values))}, t), elems...)), true)
}

// zeroPoint reads that of the "input" or "output" as a t.
func (r *rescaler) zeroPoint(side string, t *ir.Type) reader {
	v, unsigned := r.op.Input(side+"_zp"), r.op.Attr(side+"_unsigned").Bool()
	if value, known := tosa.ZeroPoint(v, unsigned); known {
		return func([]*ir.Value) *ir.Value { return r.int(t, value) }
	}
	read := r.input(v, false)
	return func(args []*ir.Value) *ir.Value {
		return arith.Convert(r.Builder, t, r.retype(withoutSign(v.Type().Elem()), read(args)), unsigned || v.Type().Elem().Sign() == ir.Unsigned)
	}
}

func (b scalars) retype(t *ir.Type, v *ir.Value) *ir.Value {
	if v.Type() == t {
		return v
	}
	return rewrite.Cast(b.Builder, t, v)
}

func denseInts(v *ir.Value) []int64 {
	if values, known := tosa.ShapeOf(v); known {
		return values
	}
	return nil
}

func lowerRescale(b emitter, in []*ir.Value) []*ir.Value {
	mode, elem := b.op.Enum("rounding_mode"), withoutSign(in[0].Type().Elem())
	if mode == "INEXACT_ROUND" || mode == "DOUBLE_ROUND" && !b.op.Attr("scale32").Bool() || !elem.IsInt() || !b.t.IsInt() {
		return b.decline("it must work on integers, and round once, or twice with 'scale32'")
	}
	sizes, multipliers, shifts := b.sizesFrom(in[0]), denseInts(in[1]), denseInts(in[2])
	for i, shift := range shifts {
		if shift > 63 && i < len(multipliers) {
			shifts[i], multipliers[i] = 0, 0
		}
	}
	if shifts != nil && slices.Max(shifts) <= 31 {
		mode = "SINGLE_ROUND"
	}
	r := rescaler{b, in[:1:1], ir.List(affine.Identity(b.result.Rank()))}
	wide := ir.Int(max(32, elem.Width()))
	multiplier, shift := r.factor(in[1], ir.I32, multipliers), r.factor(in[2], ir.I8, shifts)
	inputPoint, outputPoint := r.zeroPoint("input", wide), r.zeroPoint("output", ir.I32)
	return ir.List(b.generate(b.empty(b.result, sizes), r.inputs, r.maps, func(args []*ir.Value) *ir.Value {
		from, to := inputPoint(args), outputPoint(args)
		value := b.sub(arith.Convert(b.Builder, wide, b.retype(elem, args[0]), b.op.Attr("input_unsigned").Bool()), from)
		value = b.add(b.applyScale(mode, value, multiplier(args), shift(args)), to)
		return b.retype(b.t, b.narrow(withoutSign(b.t), value, b.op.Attr("output_unsigned").Bool()))
	}))
}

func (b scalars) applyScale(mode string, operands ...*ir.Value) *ir.Value {
	return b.Op("tosa.apply_scale", ir.List(ir.I32), operands).SetEnum("rounding_mode", mode).Result()
}

// narrow converts an integer to the nearest one of type t.
func (b scalars) narrow(t *ir.Type, v *ir.Value, unsigned bool) *ir.Value {
	width := min(t.Width(), v.Type().Width())
	low, high := num.MinSigned(width).Int64(), num.MaxSigned(width).Int64()
	if unsigned {
		low, high = 0, int64(num.Mask(min(width, v.Type().Width()-1)))
	}
	return b.convert(t, b.clampInt(v, b.int(v.Type(), low), b.int(v.Type(), high), false))
}

func (p *toArith) lowerScale(b emitter, in []*ir.Value) []*ir.Value {
	mode := b.op.Enum("rounding_mode")
	if mode == "INEXACT_ROUND" || b.result.IsShaped() && !b.result.IsStatic() {
		return b.decline("it must round once or twice, and have a static shape")
	}
	if p.narrow && in[0].Type().Elem().Width() <= 32 {
		return ir.List(b.scaleInHalves(in, mode == "DOUBLE_ROUND"))
	}
	wide, narrow := b.result.WithElem(ir.I64), b.result.WithElem(ir.I32)
	zero, one, most := b.int(in[0].Type(), 0), b.int(wide, 1), b.int(narrow, 31)
	shift := b.resized("arith.extui", narrow, in[2])
	product := b.mul(b.resized("arith.extsi", wide, in[0]), b.resized("arith.extsi", wide, in[1]))
	wideShift := b.resized("arith.extui", wide, shift)
	product = b.add(product, b.binary("arith.shrui", b.binary("arith.shli", one, wideShift), one))
	if mode == "DOUBLE_ROUND" {
		up, down := b.int(wide, 1<<30), b.int(wide, -1<<30)
		rounded := b.add(b.pick(b.compare("sge", in[0], zero), up, down), product)
		product = b.pick(b.compare("sgt", shift, most), rounded, product)
	}
	return ir.List(b.resized("arith.extsi", b.result, b.binary("arith.shrsi", product, wideShift)))
}

// resized extends or truncates integers, which may be shaped.
func (b scalars) resized(extend string, t *ir.Type, v *ir.Value) *ir.Value {
	if v.Type() == t {
		return v
	}
	return b.Value(choose(t.Elem().Width() > v.Type().Elem().Width(), extend, "arith.trunci"), t, v)
}

// scaleInHalves keeps the 64-bit product in two 32-bit halves.
func (b emitter) scaleInHalves(in []*ir.Value, twice bool) *ir.Value {
	t := b.result.WithElem(ir.I32)
	value, multiplier, shift := b.resized("arith.extsi", t, in[0]), b.resized("arith.extsi", t, in[1]), b.resized("arith.extui", t, in[2])
	zero, one, two, thirty, half := b.int(t, 0), b.int(t, 1), b.int(t, 2), b.int(t, 30), b.int(t, 32)
	product := b.Op("arith.mulsi_extended", ir.List(t, t), ir.List(value, multiplier)).Results()
	low, high := product[0], product[1]
	dropsLow, roundsHigh := b.compare("sge", shift, half), b.compare("sgt", shift, half)
	left, right := b.sub(half, shift), b.sub(shift, half)
	left, right = b.pick(dropsLow, zero, left), b.pick(dropsLow, right, zero)
	if twice {
		minusOne := b.int(t, -1)
		direction := b.pick(dropsLow, b.pick(b.compare("sge", value, zero), one, minusOne), zero)
		carry := b.binary("arith.shrsi", b.add(b.binary("arith.shrui", low, thirty), direction), two)
		low, high = b.add(low, b.binary("arith.shli", direction, thirty)), b.add(high, carry)
	}
	rounded := b.add(low, b.pick(roundsHigh, zero, b.binary("arith.shli", one, b.sub(shift, one))))
	high = b.add(high, b.Value("arith.extui", t, b.compare("ugt", low, rounded)))
	high = b.add(high, b.pick(roundsHigh, b.binary("arith.shli", one, b.sub(right, one)), zero))
	high = b.binary("arith.shrsi", b.binary("arith.shli", high, left), right)
	return b.resized("arith.extsi", b.result, b.add(b.pick(dropsLow, zero, b.binary("arith.shrui", rounded, shift)), high))
}
