package arithexpand

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/passes/formula"
)

// extensions give the f32 that x stands for.
var extensions = map[num.Format]string{
	num.BF16: `bitcast:f32(shli(extui:i32(bitcast:i16(x)), 16))`,
	num.F8E8M0FNU: `bits = bitcast:i8(x)  nan8 = -1:i8  nan32 = -1  place = 23
		shifted = shli(extui:i32(bits), place)
		bitcast:f32(select(eq(bits, nan8), nan32, shifted))`,
	num.F4E2M1FN: `bits = bitcast:i4(x)  c0 = 0:i4  c1 = 1:i4  c2 = 2:i4  c4 = 4:i4
		size = andi(bits, 7:i4)  place = 20
		low = shli(size, c2)
		low = shli(extui:i32(select(eq(size, c1), c0, low)), place)
		zero = 0  large = 0x40000000  small = 0x3f000000
		high = select(uge(size, c4), large, small)
		high = select(eq(size, c0), zero, high)
		minus = -0x80000000
		sign = select(uge(bits, -8:i4), minus, zero)
		bitcast:f32(addi(addi(low, high), sign))`,
}

// truncations give the bits that stand for the f32 x.
var truncations = map[num.Format]string{
	num.BF16: `isNaN = ^une(x, x)  half = 0x7fff  quiet = 0x7fc0:i16  c16 = 16  c1 = 1
		bits = bitcast:i32(x)
		bias = addi(andi(shrui(bits, c16), c1), half)
		select(isNaN, quiet, trunci:i16(shrui(addi(bits, bias), c16)))`,
	num.F8E8M0FNU: `trunci:i8(shrui(bitcast:i32(x), 23))`,
	num.F4E2M1FN: `c1 = 1:i4  c3 = 3:i4  c22 = 22  zero8 = 0:i8  minus8 = -1:i8  zero = 0  top = 6.0:f32  bottom = -6.0:f32
		bits = bitcast:i32(^maxnumf(^minnumf(x, top), bottom))
		sign = shli(trunci:i4(shrui(bits, 31)), c3)
		bias = 126
		exponent = subi(shrui(bits, 23), bias)
		normal = addi(sign, shli(trunci:i4(exponent), c1))
		normal = addi(normal, trunci:i4(shrui(andi(bits, 0x400000), c22)))
		fraction = 0x7fffff  exponent = trunci:i8(exponent)
		isSmall = sle(exponent, zero8)
		isHalf = andi(eq(exponent, minus8), ugt(andi(bits, fraction), zero))
		isOne = eq(exponent, zero8)
		none = -1:i4  c0 = 0:i4
		down = select(isOne, normal, select(isHalf, c0, select(isSmall, none, normal)))
		rest = 0x3fffff  middle = 0x200000
		select(ori(uge(andi(bits, rest), middle), isSmall), addi(down, c1), down)`,
}

func expandExtension(s *formula.Scope, op *ir.Op) *ir.Value {
	if !formula.CanSplat(op) {
		return nil
	}
	from := s.Float.Format()
	s.Int = ir.I32
	s.Set("x", s.Eval(extensions[from]))
	return s.Eval(resize(from, ir.F32, op.Type().Elem(), "R"))
}

func expandTruncation(s *formula.Scope, op *ir.Op) *ir.Value {
	if op.Attr("roundingmode") != nil || !formula.CanSplat(op) {
		return nil
	}
	to := op.Type().Elem().Format()
	s.Int = ir.I32
	s.Set("x", s.Eval(resize(to, s.Float, ir.F32, "f32")))
	s.Set("bits", s.Eval(truncations[to]))
	return s.Eval("bitcast:R(bits)")
}

// resize returns the formula that casts x between f32 and the other float type of an emulated cast.
func resize(emulated num.Format, from, to *ir.Type, name string) string {
	call := "extf:" + name + "(x)"
	switch {
	case from == to:
		return "x"
	case from.Width() > to.Width():
		call = "truncf:" + name + "(x)"
	}
	if emulated == num.F4E2M1FN {
		return "^" + call
	}
	return call
}

// expandScaling applies the power of two that a scale stands for.
func expandScaling(s *formula.Scope, op *ir.Op) *ir.Value {
	scale := op.Operand(1).Type().Elem()
	switch {
	case scale.Width() >= 16:
		s.Eval("y = truncf:f8E8M0FNU(y)")
	case scale.Format() != num.F8E8M0FNU:
		return nil
	}
	if op.Is("arith.scaling_extf") {
		return s.Eval("y = extf:R(y)  mulf(extf:R(x), y)")
	}
	result := s.Eval("truncf:R(divf(x, extf:F(y)))")
	result.Op().SetAttr("roundingmode", op.Attr("roundingmode"))
	return result
}
