// Package arith gives the arith dialect its meaning.
package arith

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

const signed, unsigned = true, false

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{
		"constant":       interp.Literal("value"),
		"select":         interp.Select,
		"cmpi":           scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.Compare(op.Enum("predicate")) }),
		"cmpf":           scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.CompareF(op.Enum("predicate")) }),
		"truncf":         scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.ConvertF(rounding(op)) }),
		"scaling_extf":   scalar.RuleBy(scalingExt),
		"scaling_truncf": scalar.RuleBy(scalingTrunc),
		"addui_extended": scalar.Rule(scalar.Add, scalar.Wraps(num.Int.AddOverflow, unsigned)),
		"mulsi_extended": scalar.Rule(scalar.Mul, scalar.MulHigh(signed)),
		"mului_extended": scalar.Rule(scalar.Mul, scalar.MulHigh(unsigned)),
	}
	return scalar.AddRules(rules, map[string]scalar.Op{
		"addi": scalar.Add, "subi": scalar.Sub, "muli": scalar.Mul,
		"andi": scalar.And, "ori": scalar.Or, "xori": scalar.Xor,
		"divsi": scalar.Div(signed), "divui": scalar.Div(unsigned),
		"remsi": scalar.Rem(signed), "remui": scalar.Rem(unsigned),
		"ceildivsi": scalar.CeilDiv(signed), "ceildivui": scalar.CeilDiv(unsigned), "floordivsi": scalar.FloorDiv,
		"shli": scalar.Shl, "shrsi": scalar.Shr(signed), "shrui": scalar.Shr(unsigned),
		"minsi": scalar.MinS, "minui": scalar.MinU, "maxsi": scalar.MaxS, "maxui": scalar.MaxU,

		"addf": scalar.AddF, "subf": scalar.SubF, "mulf": scalar.MulF, "divf": scalar.DivF,
		"remf": scalar.RemF, "negf": scalar.NegF,
		"minimumf": scalar.Minimum, "maximumf": scalar.Maximum, "minnumf": scalar.MinNum, "maxnumf": scalar.MaxNum,

		"extsi": scalar.Resize(signed), "extui": scalar.Resize(unsigned), "trunci": scalar.Resize(unsigned),
		"index_cast": scalar.Resize(signed), "index_castui": scalar.Resize(unsigned),
		"sitofp": scalar.ToFloat(signed), "uitofp": scalar.ToFloat(unsigned),
		"fptosi": scalar.ToInt(signed, num.TowardZero), "fptoui": scalar.ToInt(unsigned, num.TowardZero),
		"extf": scalar.ConvertF(num.NearestEven), "bitcast": scalar.Same,
	})
}

func rounding(op *ir.Op) num.Rounding { return num.Rounding(op.Attr("roundingmode").EnumValue()) }

// scaling returns an operation on a float and a scale, which counts only as a power of two.
func scaling(op *ir.Op, compute func(x, scale num.Float, to num.Format) num.Float) scalar.Op {
	scaleFormat := op.Operand(1).Type().Elem().Format()
	return func(s scalar.Spec) interp.Formula {
		return scalar.Binary(func(x, y num.Int) num.Int {
			scale := num.FloatFromBits(scaleFormat, y).ConvertRounded(num.F8E8M0FNU, num.TowardZero)
			return compute(num.FloatFromBits(s.In.Format(), x), scale, s.Out.Format()).Bits()
		})
	}
}

func scalingExt(op *ir.Op) scalar.Op {
	return scaling(op, func(x, scale num.Float, to num.Format) num.Float { return x.Convert(to).Mul(scale.Convert(to)) })
}

func scalingTrunc(op *ir.Op) scalar.Op {
	mode := rounding(op)
	return scaling(op, func(x, scale num.Float, to num.Format) num.Float {
		return x.Div(scale.Convert(x.Format())).ConvertRounded(to, mode)
	})
}
