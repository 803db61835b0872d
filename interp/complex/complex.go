// Package complex gives the complex dialect its meaning. A complex number is
// the bits of its two parts, with the real one lowest.
package complex

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return scalar.AddRules(interp.Rules{"constant": interp.Literal("value")}, map[string]scalar.Op{
		"create":  func(scalar.Spec) interp.Formula { return scalar.Binary(join) },
		"re":      func(scalar.Spec) interp.Formula { return scalar.Unary(realBits) },
		"im":      func(scalar.Spec) interp.Formula { return scalar.Unary(imaginaryBits) },
		"bitcast": scalar.Same,
		"eq":      equality(true),
		"neq":     equality(false),

		"add":  byParts(func(a, b, c, d num.Float) (re, im num.Float) { return a.Add(c), b.Add(d) }),
		"sub":  byParts(func(a, b, c, d num.Float) (re, im num.Float) { return a.Sub(c), b.Sub(d) }),
		"mul":  byParts(func(a, b, c, d num.Float) (re, im num.Float) { return a.Mul(c).Sub(b.Mul(d)), b.Mul(c).Add(a.Mul(d)) }),
		"neg":  byParts(func(a, b, _, _ num.Float) (re, im num.Float) { return a.Neg(), b.Neg() }),
		"conj": byParts(func(a, b, _, _ num.Float) (re, im num.Float) { return a, b.Neg() }),

		"abs":   unary(func(z complex128) complex128 { return complex(magnitude(z), 0) }),
		"angle": unary(func(z complex128) complex128 { return complex(angle(z), 0) }),
		"sign":  unary(sign), "sqrt": unary(sqrt), "rsqrt": unary(rsqrt),
		"exp": unary(exp), "expm1": unary(expm1), "log": unary(log), "log1p": unary(log1p),
		"sin": unary(sin), "cos": unary(cos), "tan": unary(tan), "tanh": unary(tanh),
		"div": binary(func(z, w complex128) complex128 { return z / w }), "pow": binary(pow), "atan2": binary(atan2),
		"powi": powi,
	})
}

func join(re, im num.Int) num.Int {
	width := 2 * re.Width()
	return re.ZExt(width).Or(im.ZExt(width).Shl(re.Width()))
}

func realBits(z num.Int) num.Int { return z.Trunc(z.Width() / 2) }

func imaginaryBits(z num.Int) num.Int { return z.LShr(z.Width() / 2).Trunc(z.Width() / 2) }

func split(t *ir.Type, z num.Int) (re, im num.Float) {
	format := t.Part().Format()
	return num.FloatFromBits(format, realBits(z)), num.FloatFromBits(format, imaginaryBits(z))
}

// byParts computes (a + bi) with (c + di), rounding each step to the type of the parts.
func byParts(compute func(a, b, c, d num.Float) (re, im num.Float)) scalar.Op {
	return func(s scalar.Spec) interp.Formula {
		return scalar.Binary(func(z, w num.Int) num.Int {
			a, b := split(s.In, z)
			c, d := split(s.In, w)
			re, im := compute(a, b, c, d)
			return join(re.Bits(), im.Bits())
		})
	}
}

func equality(wanted bool) scalar.Op {
	return func(s scalar.Spec) interp.Formula {
		return scalar.Binary(func(z, w num.Int) num.Int {
			a, b := split(s.In, z)
			c, d := split(s.In, w)
			return num.Bool((a.Cmp(c) == num.Equal && b.Cmp(d) == num.Equal) == wanted)
		})
	}
}

func decode(t *ir.Type, z num.Int) complex128 {
	re, im := split(t, z)
	return complex(re.Float64(), im.Float64())
}

// encode rounds z to t. If that is a float type, it takes the real part.
func encode(t *ir.Type, z complex128) num.Int {
	if t.IsFloat() {
		return scalar.Rounded(t.Format(), real(z))
	}
	return join(scalar.Rounded(t.Part().Format(), real(z)), scalar.Rounded(t.Part().Format(), imag(z)))
}

func binary(compute func(z, w complex128) complex128) scalar.Op {
	return func(s scalar.Spec) interp.Formula {
		scalar.Narrow(s.In.Part())
		return scalar.Binary(func(z, w num.Int) num.Int { return encode(s.Out, compute(decode(s.In, z), decode(s.In, w))) })
	}
}

func unary(compute func(z complex128) complex128) scalar.Op {
	return binary(func(z, _ complex128) complex128 { return compute(z) })
}

func powi(s scalar.Spec) interp.Formula {
	return scalar.Binary(func(z, n num.Int) num.Int {
		return encode(s.Out, pow(decode(s.In, z), complex(float64(n.Int64()), 0)))
	})
}
