package tollvm

import (
	"math"
	"strings"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/passes/llvmconv"
)

// reducer returns LLVM's word for how a vector.reduction combines, such as "fadd" or "smin".
func reducer(op *ir.Op) string {
	switch kind := op.Enum("kind"); {
	case op.Type().IsFloat():
		return "f" + strings.TrimSuffix(strings.TrimSuffix(kind, "f"), "num")
	case len(kind) == len("minsi"):
		return kind[3:4] + kind[:3]
	default:
		return kind
	}
}

// neutral returns the scalar that leaves any other as it is.
func neutral(kind string, t *ir.Type) *ir.Attr {
	switch kind {
	case "fmax":
		return ir.Float(t, math.NaN())
	case "fmin":
		return ir.FloatAttrOf(t, num.NewFloat(t.Format(), math.NaN()).Neg())
	case "fadd", "fmul", "fmaximum", "fminimum":
		return arith.Identity(kind[1:]+"f", t)
	case "smin", "smax", "umin", "umax":
		return arith.Identity(kind[1:]+kind[:1], t)
	}
	return arith.Identity(kind+"i", t)
}

func orNeutral(e emitter, acc *ir.Value, kind string, t *ir.Type) *ir.Value {
	if acc != nil {
		return acc
	}
	return e.Constant(t, neutral(kind, t))
}

func (l *vectorLowering) lowerReduction(e emitter, op *ir.Op, in operands) bool {
	return vector.MaskAround(op) == nil && reducible(op) && e.Replace(op, reduce(e, op, in.At(0), in.Input("acc"), l.reassociate))
}

func reducible(op *ir.Op) bool { return !isSmallFloat(op.Result()) }

// reduce builds what a vector.reduction gives for source and acc, which may be nil.
func reduce(e emitter, op *ir.Op, source, acc *ir.Value, reassociate bool) *ir.Value {
	kind, t, operands := reducer(op), source.Type().Elem(), ir.List(source)
	isOrdered := kind == "fadd" || kind == "fmul"
	if isOrdered {
		operands = ir.List(orNeutral(e, acc, kind, t), source)
	}
	result := e.Value("llvm.intr.vector.reduce."+kind, t, operands...)
	if flags := llvmconv.FastMath(op); t.IsFloat() {
		if result.Op().SetAttr(flags.Name, flags.Value); reassociate && !op.HasFlag("fastmath", "reassoc") {
			result.Op().SetEnum(flags.Name, strings.TrimSuffix("reassoc, "+result.Op().Enum(flags.Name), ", none"))
		}
	}
	switch {
	case acc == nil || isOrdered:
		return result
	case t.IsFloat():
		return e.Binary("llvm.intr."+strings.TrimSuffix(op.Enum("kind"), "f"), result, acc)
	case kind[1:] == "min":
		return e.Select(e.ICmp(kind[:1]+"le", acc, result), acc, result)
	case kind[1:] == "max":
		return e.Select(e.ICmp(kind[:1]+"ge", acc, result), acc, result)
	}
	return e.Binary("llvm."+kind, acc, result)
}

func lowerMaskedReduction(e emitter, mask *ir.Op, in operands) bool {
	op := vector.Masked(mask)
	if !op.Is("vector.reduction") || !reducible(op) {
		return e.Decline("only a vector.reduction can have a mask in LLVM")
	}
	source, acc, kind := e.Remap(op.Operand(0)), op.Input("acc"), reducer(op)
	if acc != nil {
		acc = e.Remap(acc)
	}
	t := source.Type()
	if strings.HasSuffix(kind, "imum") { // LLVM has no masked form of these
		return e.Replace(mask, reduce(e, op, e.Select(in.At(0), source, e.Constant(t, neutral(kind, t.Elem()))), acc, false))
	}
	acc = orNeutral(e, acc, kind, t.Elem())
	length := e.Int(ir.I32, t.NumElements())
	if t.Scalable() != 0 {
		length = e.Binary("arith.muli", length, e.Value("arith.index_cast", ir.I32, e.Value("vector.vscale", ir.Index)))
	}
	return e.Replace(mask, e.Value("llvm.intr.vp.reduce."+kind, t.Elem(), acc, source, in.At(0), length))
}
