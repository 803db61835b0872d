// Package math defines the math dialect, which needs nothing but its folders.
package math

import (
	"math"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	rewrite.MaterializeHook.Set(arith.Materialize, d)
	defineLibrary(d)
	defineExact(d)
	defineIntegers(d)
}

// floats gives an op a folder on floats.
func floats(def *ir.OpDef, compute func(x []num.Float) (num.Int, bool)) {
	rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded {
		format := op.Operand(0).Type().Elem().Format()
		return rewrite.ToAttr(arith.Evaluate(op.Type(), op.Operands(), func(bits []num.Int) (num.Int, bool) {
			return compute(ir.Each(bits, func(b num.Int) num.Float { return num.FloatFromBits(format, b) }))
		}))
	}, def)
}

// isHosted reports whether x is of a format that the C library computes with.
func isHosted(x num.Float) bool { return x.Format() == num.F32 || x.Format() == num.F64 }

func defineLibrary(d *ir.Dialect) {
	anywhere := math.Inf(-1)
	for _, f := range []struct {
		name    string
		compute func(float64) float64
		// least is the smallest argument that folds.
		least float64
	}{
		{"acos", math.Acos, anywhere}, {"acosh", math.Acosh, anywhere}, {"asin", math.Asin, anywhere}, {"asinh", math.Asinh, anywhere},
		{"atan", math.Atan, anywhere}, {"atanh", math.Atanh, anywhere}, {"cos", math.Cos, anywhere}, {"cosh", math.Cosh, anywhere},
		{"sin", math.Sin, anywhere}, {"sinh", math.Sinh, anywhere}, {"tan", math.Tan, anywhere}, {"tanh", math.Tanh, anywhere},
		{"erf", math.Erf, anywhere}, {"erfc", math.Erfc, anywhere}, {"exp", math.Exp, anywhere}, {"exp2", math.Exp2, anywhere},
		{"expm1", math.Expm1, anywhere}, {"round", math.Round, anywhere}, {"roundeven", math.RoundToEven, anywhere},
		{"trunc", math.Trunc, anywhere}, {"log", math.Log, 0}, {"log2", math.Log2, 0}, {"log10", math.Log10, 0},
		{"log1p", math.Log1p, -1}, {"sqrt", math.Sqrt, 0},
	} {
		floats(d.Op(f.name), func(x []num.Float) (num.Int, bool) {
			return num.NewFloat(x[0].Format(), f.compute(x[0].Float64())).Bits(), isHosted(x[0]) && x[0].Float64() >= f.least
		})
	}
	floats(d.Op("powf"), func(x []num.Float) (num.Int, bool) {
		return num.NewFloat(x[0].Format(), math.Pow(x[0].Float64(), x[1].Float64())).Bits(), isHosted(x[0])
	})
	floats(d.Op("atan2"), func(x []num.Float) (num.Int, bool) {
		// MLIR folds atan2(0, 0) to a NaN, but the lowered program gives a number.
		return num.NewFloat(x[0].Format(), math.Atan2(x[0].Float64(), x[1].Float64())).Bits(), isHosted(x[0])
	})
}

func defineExact(d *ir.Dialect) {
	floats(d.Op("absf"), func(x []num.Float) (num.Int, bool) { return x[0].Abs().Bits(), true })
	floats(d.Op("ceil"), func(x []num.Float) (num.Int, bool) { return x[0].Round(num.Upward).Bits(), true })
	floats(d.Op("floor"), func(x []num.Float) (num.Int, bool) { return x[0].Round(num.Downward).Bits(), true })
	floats(d.Op("copysign"), func(x []num.Float) (num.Int, bool) { return x[0].CopySign(x[1]).Bits(), true })
	for name, test := range map[string]func(num.Float) bool{
		"isfinite": num.Float.IsFinite, "isinf": num.Float.IsInf, "isnan": num.Float.IsNaN, "isnormal": num.Float.IsNormal,
	} {
		floats(d.Op(name), func(x []num.Float) (num.Int, bool) { return num.Bool(test(x[0])), true })
	}
}

func defineIntegers(d *ir.Dialect) {
	integers := func(name string, compute func(x []num.Int) (num.Int, bool)) {
		rewrite.FoldHook.Set(func(op *ir.Op) rewrite.Folded {
			return rewrite.ToAttr(arith.Evaluate(op.Type(), op.Operands(), compute))
		}, d.Op(name))
	}
	for name, count := range map[string]func(num.Int) int{"ctlz": num.Int.LeadingZeros, "cttz": num.Int.TrailingZeros, "ctpop": num.Int.OnesCount} {
		integers(name, func(x []num.Int) (num.Int, bool) { return num.NewInt(x[0].Width(), int64(count(x[0]))), true })
	}
	integers("absi", func(x []num.Int) (num.Int, bool) { return x[0].Abs(), true })
	integers("ipowi", func(x []num.Int) (num.Int, bool) { return power(x[0], x[1]) })
}

// power refuses a negative power of zero.
func power(base, exponent num.Int) (num.Int, bool) {
	result := num.NewInt(base.Width(), 1)
	if exponent.IsNegative() && !base.Abs().IsOne() {
		return num.NewInt(base.Width(), 0), !base.IsZero()
	}
	for bit := range exponent.ActiveBits() {
		if exponent.Bit(bit) {
			result = result.Mul(base)
		}
		base = base.Mul(base)
	}
	return result, true
}
