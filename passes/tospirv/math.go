package tospirv

import (
	"cmp"
	"slices"
	"strings"

	"mlirplay/core/ir"
)

var mathRules = []rule{{"math", computed(mathFunction)}}

// The extended instructions whose names are not just those of the math ops.
const (
	glNames = "absf:FAbs absi:SAbs roundeven:RoundEven rsqrt:InverseSqrt"
	clNames = "absf:fabs absi:s_abs roundeven:rint powf:pow"
)

// mathFormula returns the formula for an op, in which @ starts the name of an extended instruction.
func mathFormula(name string, isGL bool, t *ir.Type) string {
	switch {
	case name == "copysign":
		return "CopySign(x, y)"
	case name == "isnan" || name == "isinf" || name == "isfinite":
		return "Is" + strings.ToUpper(name[2:3]) + name[3:]
	case name == "expm1":
		return "FSub(@exp(x), 1.0)"
	case name == "log1p":
		return "@log(FAdd(1.0, x))"
	case name == "log2":
		return "k = 1.442695040888963407 FMul(@log(x), k)"
	case name == "log10":
		return "k = 0.434294481903251828 FMul(@log(x), k)"
	case isGL && name == "ctlz" && t == ir.I32:
		return "one = 1 a = 31 b = 32 high = ISub(a, GL.FindUMsb(x)) low = ISub(b, x) Select(ULessThanEqual(x, one), low, high)"
	case isGL && name == "round":
		return `zero = 0.0 one = 1.0 half = 0.5 size = GL.FAbs(x) whole = GL.Floor(size)
			CopySign(FAdd(whole, Select(FOrdGreaterThanEqual(FSub(size, whole), half), one, zero)), x)`
	case isGL && name == "powf": // GL.Pow is undefined for a negative base
		return `zero = 0.0 negative = FOrdLessThan(x, zero) bad = LogicalAnd(FOrdNotEqual(FRem(y, 1.0), zero), negative)
			base = GL.FAbs(Select(bad, NaN, x)) n = ConvertFToS:i32(y) one = 1:i32 odd = IEqual(BitwiseAnd(n, one), one)
			power = GL.Pow(base, y) opposite = FNegate(power) Select(LogicalAnd(negative, odd), opposite, power)`
	}
	return ""
}

// extended returns the name of the target's instruction for a math op. There may be no such op.
func (e emitter) extended(name string) string {
	if !e.Has("Kernel") {
		return "GL." + cmp.Or(entry(glNames, name), strings.ToUpper(name[:1])+name[1:])
	}
	return "CL." + cmp.Or(entry(clNames, name), name)
}

func mathFunction(e emitter, op *ir.Op, _ *ir.Type, in []*ir.Value) *ir.Value {
	if op.Is("math.exp2") || op.Is("math.copysign") && e.isEmulated(op.Type()) {
		return nil // as in MLIR
	}
	text := mathFormula(shortName(op), !e.Has("Kernel"), op.Type().Elem())
	if text == "" {
		if text = e.extended(shortName(op)); ir.LookupOp("spirv."+text) == nil {
			return nil
		}
	}
	return e.eval(strings.NewReplacer("@exp", e.extended("exp"), "@log", e.extended("log")).Replace(text), in...)
}

func (e emitter) copySign(magnitude, sign *ir.Value) *ir.Value {
	t := magnitude.Type()
	width := t.Elem().Width()
	bits := t.WithElem(ir.Int(width))
	masks := ir.List(e.number(bits.Elem(), 1<<(width-1)), e.number(bits.Elem(), 1<<(width-1)-1))
	masks = ir.Each(masks, func(mask *ir.Value) *ir.Value { return e.splat(bits, mask) })
	x, y := e.Value("spirv.Bitcast", bits, magnitude), e.Value("spirv.Bitcast", bits, sign)
	x, y = e.eval("BitwiseAnd", x, masks[1]), e.eval("BitwiseAnd", y, masks[0])
	return e.Value("spirv.Bitcast", t, e.eval("BitwiseOr", x, y))
}

func (e emitter) splat(t *ir.Type, scalar *ir.Value) *ir.Value {
	if !t.IsVector() {
		return scalar
	}
	return e.construct(t, slices.Repeat(ir.List(scalar), int(t.NumElements())))
}
