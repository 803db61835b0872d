package llvm

import (
	"math"
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

var excluded = &interp.Fault{Rule: "its flag excludes this operand"}

func addScalarIntrinsics(rules interp.Rules) {
	scalar.AddRules(rules, map[string]scalar.Op{
		"smin": scalar.MinS, "umin": scalar.MinU, "smax": scalar.MaxS, "umax": scalar.MaxU,
		"minnum": scalar.MinNum, "maxnum": scalar.MaxNum, "minimum": scalar.Minimum, "maximum": scalar.Maximum,
		"fmuladd": scalar.FMA, "powi": scalar.PowFI, "ldexp": ldexp, "ptrmask": scalar.And,
		"lrint": scalar.ToInt(signed, num.NearestEven), "llrint": scalar.ToInt(signed, num.NearestEven),
		"lround": scalar.ToInt(signed, num.NearestAway), "llround": scalar.ToInt(signed, num.NearestAway),
		"ctpop": scalar.Count(num.Int.OnesCount), "bitreverse": reversing(1), "bswap": reversing(8),
		"fshl": funnel(true), "fshr": funnel(false), "scmp": threeWay(signed), "ucmp": threeWay(unsigned),
	})
	rules["abs"] = unless("is_int_min_poison", num.Int.IsMinSigned, scalar.Abs)
	rules["ctlz"] = unless("is_zero_poison", num.Int.IsZero, scalar.Count(num.Int.LeadingZeros))
	rules["cttz"] = unless("is_zero_poison", num.Int.IsZero, scalar.Count(num.Int.TrailingZeros))
	rules["is.fpclass"] = scalar.RuleBy(func(op *ir.Op) scalar.Op {
		return scalar.Classify(func(x num.Float) bool { return op.Attr("bit").Int().Bit(classOf(x)) })
	})
	rules["sincos"] = pair(scalar.MathOp("sin"), scalar.MathOp("cos"))
	rules["frexp"] = pair(scalar.Real(func(x, _ float64) float64 { fraction, _ := math.Frexp(x); return fraction }), exponent)
	for prefix, isSigned := range map[string]bool{"s": signed, "u": unsigned} {
		rules[prefix+"add.with.overflow"] = pair(scalar.Add, scalar.Wraps(num.Int.AddOverflow, isSigned))
		rules[prefix+"sub.with.overflow"] = pair(scalar.Sub, scalar.Wraps(num.Int.SubOverflow, isSigned))
		rules[prefix+"mul.with.overflow"] = pair(scalar.Mul, scalar.Wraps(num.Int.MulOverflow, isSigned))
		rules[prefix+"add.sat"] = saturating(num.Int.AddOverflow, isSigned, num.AllOnes)
		rules[prefix+"shl.sat"] = saturating(scalar.ShlOverflow, isSigned, num.AllOnes)
		rules[prefix+"sub.sat"] = saturating(num.Int.SubOverflow, isSigned, func(width int) num.Int { return num.NewInt(width, 0) })
	}
}

// unless makes the rule of an op whose flag makes the result poison for some operands.
func unless(flag string, test func(num.Int) bool, op scalar.Op) interp.Rule {
	return scalar.RuleBy(func(source *ir.Op) scalar.Op {
		flagged := source.Attr(flag).Bool()
		return func(s scalar.Spec) interp.Formula {
			compute := op(s).Exact
			return interp.Formula{Exact: func(x, y, z num.Int) (num.Int, *interp.Fault) {
				result, _ := compute(x, y, z)
				return result, scalar.When(flagged && test(x), excluded)
			}}
		}
	})
}

// pair makes the rule of an op that gives a struct of two elementwise results.
func pair(first, second scalar.Op) interp.Rule {
	return interp.Gives(func(f *interp.Frame, op *ir.Op) interp.Value {
		operands := make([]*interp.Array, len(op.Operands()))
		for i := range operands {
			operands[i] = f.AsArray(i)
		}
		in, fields := operands[0].Type(), make(interp.Fields, 2)
		for i, t := range llvm.Fields(op.Type()) {
			formula := [...]scalar.Op{first, second}[i](scalar.Spec{In: in, Out: t.Elem()})
			result := f.Map(f.Kernel(formula, slices.Repeat([]*ir.Type{in}, len(operands))...), t.Elem(), operands...)
			if fields[i] = result.Value(); !t.IsVector() {
				fields[i] = result.Get()
			}
		}
		return interp.Value{Ref: fields}
	})
}

// saturating clamps a result that wraps. An unsigned one can do so only toward limit.
func saturating(compute scalar.Overflowing, isSigned bool, limit func(width int) num.Int) interp.Rule {
	return scalar.Rule(func(scalar.Spec) interp.Formula {
		return scalar.Binary(func(x, y num.Int) num.Int {
			switch result, wrapped := compute(x, y, isSigned); {
			case !wrapped:
				return result
			case !isSigned:
				return limit(x.Width())
			case x.IsNegative():
				return num.MinSigned(x.Width())
			}
			return num.MaxSigned(x.Width())
		})
	})
}

// reversing reverses the order of groups of bits.
func reversing(group int) scalar.Op {
	return func(scalar.Spec) interp.Formula {
		return scalar.Unary(func(x num.Int) num.Int {
			result := x.Xor(x)
			for low := 0; low < x.Width(); low += group {
				result = result.Shl(group).Or(x.LShr(low).Trunc(group).ZExt(x.Width()))
			}
			return result
		})
	}
}

func funnel(left bool) scalar.Op {
	return func(scalar.Spec) interp.Formula {
		return interp.Formula{Exact: func(high, low, by num.Int) (num.Int, *interp.Fault) {
			width := high.Width()
			amount := int(by.Rem(num.NewInt(width, int64(width)), unsigned).Uint64())
			if !left {
				amount = width - amount
			}
			return high.Shl(amount).Or(low.LShr(width - amount)), nil
		}}
	}
}

func threeWay(isSigned bool) scalar.Op {
	return func(s scalar.Spec) interp.Formula {
		return scalar.Binary(func(x, y num.Int) num.Int { return num.NewInt(s.Out.Width(), int64(x.Cmp(y, isSigned))) })
	}
}

func ldexp(s scalar.Spec) interp.Formula {
	format := scalar.Narrow(s.In)
	return scalar.Binary(func(x, power num.Int) num.Int {
		return scalar.Rounded(format, math.Ldexp(format.Decode(x.Uint64()), int(min(max(power.Int64(), -1e4), 1e4))))
	})
}

func exponent(s scalar.Spec) interp.Formula {
	return scalar.Unary(func(x num.Int) num.Int {
		_, power := math.Frexp(s.In.Format().Decode(x.Uint64()))
		return num.NewInt(s.Out.Width(), int64(power))
	})
}

// classOf returns the bit that stands for the class of x in the mask of is.fpclass.
func classOf(x num.Float) int {
	const signallingNaN, quietNaN, negativeZero, positiveZero = 0, 1, 5, 6
	distance := 1 // from zero: subnormal, normal, infinite
	switch {
	case x.IsNaN() && x.Bits().Bit(x.Format().Precision()-2):
		return quietNaN
	case x.IsNaN():
		return signallingNaN
	case x.IsZero():
		distance = 0
	case x.IsNormal():
		distance = 2
	case x.IsInf():
		distance = 3
	}
	if x.IsNegative() {
		return negativeZero - distance
	}
	return positiveZero + distance
}
