package tollvm

import (
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/passes/llvmconv"
)

// Sets of classes for llvm.intr.is.fpclass.
const (
	classNaN    = 0b0000000011
	classFinite = 0b0111111000
)

func mathRules(approximateLog1p bool) []rule {
	floats := llvmconv.OneToOne("math", "llvm.intr.", `absf:fabs acos asin atan atan2 ceil copysign cos cosh exp exp2 floor
		fma fpowi:powi log log10 log2 powf:pow round roundeven sin sinh sqrt tan tanh trunc`)
	floats = append(floats,
		rule{Root: "math.expm1", Lower: withOne("llvm.intr.exp", "llvm.fsub")},
		rule{Root: "math.rsqrt", Lower: withOne("llvm.intr.sqrt", "llvm.fdiv")},
		rule{Root: "math.sincos", Lower: lowerSinCos},
		rule{Root: "math.isnan", Lower: withOperand("llvm.intr.is.fpclass", "bit", ir.Integer(ir.I32, classNaN))},
		rule{Root: "math.isfinite", Lower: withOperand("llvm.intr.is.fpclass", "bit", ir.Integer(ir.I32, classFinite))})
	if approximateLog1p {
		floats = append(floats, rule{Root: "math.log1p", Lower: withOne("llvm.intr.log", "llvm.fadd")})
	}
	return append(append(onLLVMFloats(floats), llvmconv.OneToOne("math", "llvm.intr.", "ctpop")...),
		rule{Root: "math.absi", Lower: withOperand("llvm.intr.abs", "is_int_min_poison", ir.False)},
		rule{Root: "math.ctlz", Lower: withOperand("llvm.intr.ctlz", "is_zero_poison", ir.False)},
		rule{Root: "math.cttz", Lower: withOperand("llvm.intr.cttz", "is_zero_poison", ir.False)})
}

// withOperand lowers to an intrinsic that has an immediate operand.
func withOperand(intrinsic, name string, value *ir.Attr) func(emitter, *ir.Op, operands) bool {
	return func(e emitter, op *ir.Op, in operands) bool {
		return e.Elementwise(op, in.All(), func(t *ir.Type, v []*ir.Value) *ir.Value {
			return e.ValueWith(intrinsic, t, v, ir.With(name, value))
		})
	}
}

// withOne lowers to f(1 + x), f(x) - 1 or 1 / f(x), as combine says.
func withOne(f, combine string) func(emitter, *ir.Op, operands) bool {
	return func(e emitter, op *ir.Op, in operands) bool {
		attrs := llvmconv.AttrsFor(op, f)
		return e.Elementwise(op, in.All(), func(t *ir.Type, v []*ir.Value) *ir.Value {
			apply := func(x *ir.Value) *ir.Value { return e.ValueWith(f, t, ir.List(x), attrs...) }
			one := e.Constant(t, ir.Float(t.Elem(), 1))
			switch combine {
			case "llvm.fadd":
				return apply(e.Binary(combine, one, v[0], attrs...))
			case "llvm.fsub":
				return e.Binary(combine, apply(v[0]), one, attrs...)
			}
			return e.Binary(combine, one, apply(v[0]), attrs...)
		})
	}
}

func lowerSinCos(e emitter, op *ir.Op, in operands) bool {
	const name = "llvm.intr.sincos"
	t := in.At(0).Type()
	if t.Is(llvm.ArrayName) {
		return e.Decline(noRows)
	}
	return e.Replace(op, e.Members(e.ValueWith(name, llvm.Struct(t, t), in.All(), llvmconv.AttrsFor(op, name)...), 2)...)
}
