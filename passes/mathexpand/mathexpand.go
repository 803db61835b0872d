// Package mathexpand owns math-expand-ops, which writes math ops in terms of
// arithmetic and a few others.
package mathexpand

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/formula"
)

// Pass is math-expand-ops.
var Pass = passes.Def{Name: "math-expand-ops", New: func() passes.Pass { return new(expansion) }}

type expansion struct{ ops []string }

func (p *expansion) Options(o *passes.Options) { o.Strings(&p.ops, "ops") }

// An expander returns the formula for an op, or "" to leave it.
type expander func(s *formula.Scope, op *ir.Op) string

func always(text string) expander { return func(*formula.Scope, *ir.Op) string { return text } }

var expanders = []struct {
	op       string
	formula  expander
	anyShape bool // the formula has no constants
}{
	{"acosh", always("c = -1.0  log(addf(x, sqrt(fma(x, x, c))))"), false},
	{"asinh", always("c = 1.0  log(addf(x, sqrt(fma(x, x, c))))"), false},
	{"atanh", always("one = 1.0  mulf(log(divf(addf(x, one), addf(negf(x), one))), 0.5)"), false},
	{"ceil", ceil, false},
	{"clampf", always("maximumf(minimumf(x, z), y)"), true},
	{"cosh", always("mulf(addf(exp(x), exp(negf(x))), 0.5)"), false},
	{"ctlz", leadingZeros, false},
	{"exp2", always("exp(mulf(x, 0.6931471805599453))"), false},
	{"fma", always("addf(mulf(x, y), z)"), true},
	{"fpowi", integerPower, false},
	{"powf", power, false},
	{"round", round, false},
	{"roundeven", roundEven, false},
	{"rsqrt", always("one = 1.0  divf(one, sqrt(x))"), false},
	{"sinh", always("mulf(subf(exp(x), exp(negf(x))), 0.5)"), false},
	{"tan", always("divf(sin(x), cos(x))"), true},
	{"tanh", always(`zero = 0.0  one = 1.0  c = -2.0
		sign = addf(mulf(uitofp:F(olt(x, zero)), c), one)
		e = exp(mulf(mulf(sign, x), c))
		mulf(sign, divf(subf(one, e), addf(e, one)))`), false},
}

func (p *expansion) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	var patterns []rewrite.Pattern
	for _, e := range expanders {
		if len(p.ops) > 0 && !slices.Contains(p.ops, e.op) {
			continue
		}
		patterns = append(patterns, formula.Computed("math."+e.op, func(s *formula.Scope, op *ir.Op) *ir.Value {
			if !e.anyShape && !formula.CanSplat(op) {
				return nil
			}
			if e.op != "clampf" {
				s.Flags = nil
			}
			return s.Eval(e.formula(s, op))
		}))
	}
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), Local: true})
	return nil
}

// ceil goes through an integer, which only a number that can have a fraction is sure to fit.
func ceil(s *formula.Scope, _ *ir.Op) string {
	if s.Float.Width() > 64 {
		return ""
	}
	return fmt.Sprintf(`whole = copysign(sitofp:F(fptosi:i64(x)), x)
		select(olt(absf(x), %.1f), select(ogt(x, whole), addf(whole, 1.0), whole), x)`,
		math.Ldexp(1, s.Float.Format().Precision()-1))
}

// round adds just under a half, since the float below 0.5 plus a half would round up to 1.
func round(s *formula.Scope, _ *ir.Op) string {
	if s.Float != ir.F32 {
		return ""
	}
	return `half = 0.49999997  c23 = 23  c127 = 127  c255 = 255
		sum = addf(x, copysign(half, x))
		whole = copysign(sitofp:F(fptosi:i64(sum)), sum)
		select(sge(subi(andi(shrui(bitcast:I(x), c23), c255), c127), c23), x, whole)`
}

// roundEven takes a step back where round went from a tie to an odd number.
func roundEven(s *formula.Scope, _ *ir.Op) string {
	if !slices.Contains(ir.List(ir.F16, ir.BF16, ir.F32, ir.F64), s.Float) {
		return ""
	}
	width, digits := s.Float.Width(), s.Float.Format().Precision()-1
	exponents := int64(1)<<(width-digits-1) - 1
	return fmt.Sprintf(`one = 1.0  c0 = 0  c1 = 1  below = -1  digits = %d  last = %d  bias = %d  half = %d  fraction = %d  exponents = %d
		bits = bitcast:I(x)  away = round(x)  awayBits = bitcast:I(away)
		exponent = subi(andi(shrui(bits, digits), exponents), bias)
		awayExponent = subi(andi(shrui(awayBits, digits), exponents), bias)
		isOne = eq(awayExponent, c0)
		lowest = andi(awayBits, shrui(fraction, minsi(maxsi(subi(awayExponent, c1), c0), last)))
		isOdd = ori(ne(lowest, c0), isOne)
		tie = select(eq(exponent, below), c0, shrui(half, minsi(maxsi(exponent, c0), last)))
		isTie = eq(andi(bits, shrui(fraction, minsi(maxsi(exponent, c0), last))), tie)
		isLarge = sge(exponent, below)
		isTie = andi(andi(isTie, slt(exponent, digits)), isLarge)
		back = subf(away, copysign(one, x))
		copysign(select(andi(isOdd, isTie), back, away), x)`,
		digits, width-1, exponents/2, int64(1)<<(digits-1), int64(1)<<digits-1, exponents)
}

// leadingZeros is a binary search.
func leadingZeros(s *formula.Scope, _ *ir.Op) string {
	width := s.Int.Width()
	if width > 64 || width == 0 || s.Int == ir.Index {
		return ""
	}
	s.Eval("rest = x  count = 0")
	for step := 1 << bits.Len(uint(width-1)) / 2; step > 0; step /= 2 {
		s.Eval(fmt.Sprintf(`step = %d  clear = ule(rest, %d)  more = addi(count, step)
			rest = select(clear, shli(rest, step), rest)  count = select(clear, more, count)`, step, uint64(1)<<(width-step)-1))
	}
	return fmt.Sprintf("zero = 0  select(eq(x, zero), %d, count)", width)
}
