package tosa

import (
	"math"
	"slices"
	"strings"

	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

func unpredictable(rule string) *interp.Fault { return &interp.Fault{Rule: rule, Undefined: true} }

var (
	overflow      = unpredictable("signed overflow")
	badShift      = unpredictable("shift out of range")
	castOfNaN     = unpredictable("cast of NaN to an integer")
	outsideDomain = unpredictable("power outside its domain")
)

func elementwiseRules() interp.Rules {
	rules := interp.Rules{
		"add": either(scalar.Checked(num.Int.AddOverflow), scalar.AddF),
		"sub": either(scalar.Checked(num.Int.SubOverflow), scalar.SubF),
		"abs": either(absolute, scalar.MathOp("fabs")),

		"equal":         either(scalar.Compare("eq"), scalar.CompareF("oeq")),
		"greater":       ordering("gt"),
		"greater_equal": ordering("ge"),

		"intdiv": always(scalar.Div(true)), "pow": always(power), "cast": always(cast),
		"bitwise_and": always(scalar.And), "bitwise_or": always(scalar.Or), "bitwise_xor": always(scalar.Xor), "bitwise_not": always(scalar.Not),
		"logical_and": always(scalar.And), "logical_or": always(scalar.Or), "logical_xor": always(scalar.Xor), "logical_not": always(scalar.Not),
		"logical_left_shift": always(shift(num.Int.Shl)), "logical_right_shift": always(shift(num.Int.LShr)),
		"clz":        always(scalar.Count(num.Int.LeadingZeros)),
		"reciprocal": always(scalar.Real(func(x, _ float64) float64 { return 1 / x })),
		"sigmoid":    always(scalar.Real(func(x, _ float64) float64 { return 1 / (1 + scalar.Exp(-x)) })),

		"minimum": elementwise(2, func(f *interp.Frame, t *ir.Type) scalar.Op { op, _ := extremum(f, "min", t); return op }),
		"maximum": elementwise(2, func(f *interp.Frame, t *ir.Type) scalar.Op { op, _ := extremum(f, "max", t); return op }),

		"arithmetic_right_shift": elementwise(2, arithmeticShift), "mul": elementwise(2, multiply),
		"negate": elementwise(1, negate), "clamp": elementwise(1, clamp), "table": elementwise(1, table),
		"rescale": interp.Makes(rescale), "apply_scale": applyScaleRule, "select": selectRule,
	}
	for name := range strings.FieldsSeq("ceil floor exp log rsqrt sin cos tanh erf") {
		rules[name] = always(scalar.MathOp(name))
	}
	return rules
}

// broadcast returns the first few operands, repeated along their dimensions of size 1 to one shape.
func broadcast(f *interp.Frame, count int) []*interp.Array {
	operands, shape := make([]*interp.Array, count), slices.Clone(f.Array(0).Shape)
	for i := range operands {
		operands[i] = ranked(f, i, len(shape))
		for dim, size := range operands[i].Shape {
			if shape[dim] == 1 {
				shape[dim] = size
			} else if size != 1 && size != shape[dim] {
				panic(f.Undefined("shape mismatch", "shapes %s and %s do not broadcast", interp.List(shape), interp.List(operands[i].Shape)))
			}
		}
	}
	return ir.Each(operands, func(a *interp.Array) *interp.Array { return a.Broadcast(shape) })
}

// elementwise makes the rule of an op on its first few operands, of element type t. The rest are parameters.
func elementwise(count int, choose func(f *interp.Frame, t *ir.Type) scalar.Op) interp.Rule {
	return func(s *interp.Site) interp.Step {
		s.MarkElementwise()
		spec, count := scalar.SpecOf(s.Op), min(count, len(s.In))
		types := ir.Each(ir.TypesOf(s.Op.Operands()[:count]), (*ir.Type).Elem)
		return func(f *interp.Frame) {
			f.GiveArray(0, f.Map(f.Kernel(choose(f, spec.In)(spec), types...), s.Op.Type().Elem(), broadcast(f, count)...))
		}
	}
}

func either(integer, float scalar.Op) interp.Rule {
	return elementwise(2, func(_ *interp.Frame, t *ir.Type) scalar.Op {
		if t.IsFloat() {
			return float
		}
		return integer
	})
}

func ordering(predicate string) interp.Rule {
	return elementwise(2, func(_ *interp.Frame, t *ir.Type) scalar.Op {
		switch {
		case t.IsFloat():
			return scalar.CompareF("o" + predicate)
		case isSigned(t):
			return scalar.Compare("s" + predicate)
		}
		return scalar.Compare("u" + predicate)
	})
}

func always(op scalar.Op) interp.Rule { return either(op, op) }

func selectRule(s *interp.Site) interp.Step {
	s.MarkElementwise()
	return func(f *interp.Frame) {
		operands := broadcast(f, 3)
		f.GiveArray(0, f.Select(operands[0], operands[1], operands[2]))
	}
}

// extremum returns the "min" or "max" that the op's nan_mode asks for, and the value that it leaves alone.
func extremum(f *interp.Frame, kind string, t *ir.Type) (scalar.Op, interp.Value) {
	switch t = quant.Storage(t); {
	case t.IsFloat() && f.Site.Op.Enum("nan_mode") == "IGNORE":
		kind += "numf"
	case t.IsFloat():
		kind += "imumf"
	case !isSigned(t):
		kind += "ui"
	}
	return scalar.Combiner(kind, t)
}

func isSigned(t *ir.Type) bool { return t != ir.I1 && quant.Storage(t).Sign() != ir.Unsigned }

func absolute(scalar.Spec) interp.Formula {
	return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) {
		return x.Abs(), scalar.When(x.IsMinSigned(), overflow)
	}}
}

func shift(compute func(x num.Int, amount int) num.Int) scalar.Op {
	return func(scalar.Spec) interp.Formula {
		return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			amount := y.Clamped(x.Width())
			return compute(x, amount), scalar.When(amount == x.Width(), badShift)
		}}
	}
}

func arithmeticShift(f *interp.Frame, _ *ir.Type) scalar.Op {
	round := f.Site.Op.Attr("round").Bool()
	return shift(func(x num.Int, amount int) num.Int {
		return x.AShr(amount).Add(num.Bool(round && x.Bit(amount-1)).ZExt(x.Width()))
	})
}

func multiply(f *interp.Frame, t *ir.Type) scalar.Op {
	amount := f.IntAt(f.Array(2), 0)
	if amount < 0 || amount > 63 || amount != 0 && t != ir.I32 {
		panic(f.Undefined(badShift.Rule, "the shift is %d, but must be from 0 to 63 for i32, and 0 for other types", amount))
	}
	switch {
	case t.IsFloat():
		return scalar.MulF
	case amount == 0:
		return func(s scalar.Spec) interp.Formula {
			if s.In == s.Out {
				return scalar.Mul(s)
			}
			return scalar.Binary(func(x, y num.Int) num.Int { return x.SExt(s.Out.Width()).Mul(y.SExt(s.Out.Width())) })
		}
	}
	return func(s scalar.Spec) interp.Formula {
		return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) {
			return narrow((x.Int64()*y.Int64()>>(amount-1)+1)>>1, s.Out.Width())
		}}
	}
}

// narrow returns v in a width that it must fit.
func narrow(v int64, width int) (num.Int, *interp.Fault) {
	result := num.NewInt(width, v)
	return result, scalar.When(result.Int64() != v, overflow)
}

// limits returns the smallest and the largest integer of a width.
func limits(width int, signed bool) (low, high num.Int) {
	if signed {
		return num.MinSigned(width), num.MaxSigned(width)
	}
	return num.NewInt(width, 0), num.AllOnes(width)
}

// saturate returns the integer of a width that is nearest to v.
func saturate(v int64, width int, signed bool) num.Int {
	if x := num.NewInt(64, v); x.Fits(width, signed) && (signed || v >= 0) {
		return x.SExt(width)
	}
	low, high := limits(width, signed)
	if v < 0 {
		return low
	}
	return high
}

// extend reads an integer of at most 64 bits.
func extend(x num.Int, signed bool) int64 { return x.Resize(64, signed).Int64() }

// zeroPoint returns the zero point in an operand. That of a float type is 0.
func zeroPoint(f *interp.Frame, operand int) int64 {
	a := f.Array(operand)
	if a.Type().IsFloat() {
		return 0
	}
	return extend(num.NewInt(a.Elem.Width, f.IntAt(a, 0)), isSigned(a.Type()))
}

func negate(f *interp.Frame, t *ir.Type) scalar.Op {
	if t.IsFloat() {
		return scalar.NegF
	}
	width := max(t.Width(), 32)
	from, to := num.NewInt(width, zeroPoint(f, 1)), num.NewInt(width, zeroPoint(f, 2))
	return func(scalar.Spec) interp.Formula {
		return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) {
			negated, first := from.SubOverflow(x.Resize(width, isSigned(t)), true)
			moved, second := negated.AddOverflow(to, true)
			return saturate(moved.Int64(), t.Width(), isSigned(t)), scalar.When(first || second, overflow)
		}}
	}
}

func clamp(f *interp.Frame, t *ir.Type) scalar.Op {
	atMost, _ := extremum(f, "min", t)
	atLeast, _ := extremum(f, "max", t)
	bound := func(name string) num.Int { return f.ValueOf(f.Site.Op.Attr(name), t).Number(t.Width()) }
	low, high := bound("min_val"), bound("max_val")
	return func(s scalar.Spec) interp.Formula {
		raise, lower := atLeast(s).Exact, atMost(s).Exact
		return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) {
			x, _ = raise(x, low, low)
			return lower(x, high, high)
		}}
	}
}

func power(s scalar.Spec) interp.Formula {
	compute, format := scalar.MathOp("pow")(s).Exact, s.In.Format()
	return interp.Formula{Exact: func(x, y, z num.Int) (num.Int, *interp.Fault) {
		base, exponent := format.Decode(x.Uint64()), format.Decode(y.Uint64())
		if !(base > 0 || base == 0 && exponent > 0) || math.IsInf(base, 0) || math.IsInf(exponent, 0) || math.IsNaN(exponent) {
			return x, outsideDomain
		}
		return compute(x, y, z)
	}}
}

func cast(s scalar.Spec) interp.Formula {
	switch {
	case s.Out == ir.I1 && s.In.IsFloat():
		return scalar.Classify(func(x num.Float) bool { return !x.IsZero() })(s)
	case s.Out == ir.I1:
		return scalar.Unary(func(x num.Int) num.Int { return num.Bool(!x.IsZero()) })
	case s.In.IsFloat() && s.Out.IsFloat():
		return scalar.ConvertF(num.NearestEven)(s)
	case s.Out.IsFloat():
		return scalar.ToFloat(isSigned(s.In))(s)
	case !s.In.IsFloat():
		return scalar.Resize(isSigned(s.In))(s)
	}
	low, high := limits(s.Out.Width(), isSigned(s.Out))
	return interp.Formula{Exact: func(bits, _, _ num.Int) (num.Int, *interp.Fault) {
		x := num.FloatFromBits(s.In.Format(), bits)
		switch result, fits := x.Round(num.NearestEven).ToInt(s.Out.Width(), isSigned(s.Out)); {
		case fits:
			return result, nil
		case x.IsNaN():
			return result, castOfNaN
		case x.IsNegative():
			return low, nil
		}
		return high, nil
	}}
}
