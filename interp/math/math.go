// Package math gives the math dialect its meaning.
package math

import (
	"strings"

	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// namedAsInC are the ops that scalar.Math knows by the same name.
const namedAsInC = `acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1
	floor fma log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc`

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{"sincos": scalar.Rule(scalar.MathOp("sin"), scalar.MathOp("cos"))}
	for name := range strings.FieldsSeq(namedAsInC) {
		rules[name] = scalar.Rule(scalar.MathOp(name))
	}
	return scalar.AddRules(rules, map[string]scalar.Op{
		"absf": scalar.MathOp("fabs"), "powf": scalar.MathOp("pow"), "fpowi": scalar.PowFI, "clampf": clamp,
		"absi": scalar.Abs, "ipowi": scalar.PowI,
		"ctlz": scalar.Count(num.Int.LeadingZeros), "cttz": scalar.Count(num.Int.TrailingZeros), "ctpop": scalar.Count(num.Int.OnesCount),
		"isfinite": scalar.Classify(num.Float.IsFinite), "isinf": scalar.Classify(num.Float.IsInf),
		"isnan": scalar.Classify(num.Float.IsNaN), "isnormal": scalar.Classify(num.Float.IsNormal),
	})
}

func clamp(s scalar.Spec) interp.Formula {
	return s.TernaryF(func(x, low, high num.Float) num.Float { return x.Minimum(high).Maximum(low) })
}
