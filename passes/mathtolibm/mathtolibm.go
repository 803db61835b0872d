// Package mathtolibm owns convert-math-to-libm, which turns math ops into calls
// of the C library.
package mathtolibm

import (
	"strings"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/function"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is convert-math-to-libm. It is fragile, since the module may have
// something else under a function's name.
var Pass = passes.Def{Name: "convert-math-to-libm", Anchor: "builtin.module", Fragile: true, Run: run}

// functions lists the ops, with the name of the function for doubles where that differs.
const functions = `absf:fabs acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor fma
	log log10 log1p log2 powf:pow round roundeven rsqrt sin sinh sqrt tan tanh trunc`

func run(rw *rewrite.Rewriter, root *ir.Op) error {
	var symbols ir.Symbols
	var patterns []rewrite.Pattern
	for word := range strings.FieldsSeq(functions) {
		name, callee, renamed := strings.Cut(word, ":")
		if !renamed {
			callee = name
		}
		call := func(rw *rewrite.Rewriter, op *ir.Op) bool { return replaceByCall(rw, op, callee, &symbols) }
		name = "math." + name
		patterns = append(patterns, rewrite.On(name, "Scalarize", scalarize), rewrite.On(name, "WidenToF32", widen), rewrite.On(name, "CallLibm", call))
	}
	return rw.Convert(root, &rewrite.Conversion{Patterns: rewrite.NewPatterns(patterns...), Legal: "arith builtin func vector", Illegal: "math"})
}

func scalarize(rw *rewrite.Rewriter, op *ir.Op) bool {
	t := op.Type()
	if !t.IsVector() || t.Scalable() != 0 {
		return false
	}
	result := arith.Float(&rw.Builder, t, 0)
	for position := range rewrite.Unrolled(op, t.Shape()) {
		at := vector.At(position...)
		elements := ir.Each(op.Operands(), func(v *ir.Value) *ir.Value { return vector.Extract(&rw.Builder, v, at) })
		result = vector.Insert(&rw.Builder, rw.Value(op.Name(), t.Elem(), elements...), result, at)
	}
	return rw.Replace(op, result)
}

func widen(rw *rewrite.Rewriter, op *ir.Op) bool {
	if op.Type() != ir.F16 && op.Type() != ir.BF16 {
		return false
	}
	wide := ir.Each(op.Operands(), func(v *ir.Value) *ir.Value { return rw.Value("arith.extf", ir.F32, v) })
	return rw.ReplaceNew(op, "arith.truncf", ir.List(rw.Value(op.Name(), ir.F32, wide...)))
}

func replaceByCall(rw *rewrite.Rewriter, op *ir.Op, name string, symbols *ir.Symbols) bool {
	if op.Type() == ir.F32 {
		name += "f"
	} else if op.Type() != ir.F64 {
		return rw.Decline("the C library has this function for f32 and f64 only")
	}
	if table := op.Enclosing(ir.SymbolTable); symbols.In(table, name) == nil {
		rw.Within(ir.StartOf(table.Body()), func() {
			declared := function.Declare(&rw.Builder, name, ir.Function(ir.TypesOf(op.Operands()), ir.List(op.Type())))
			declared.SetAttr("llvm.readnone", ir.Unit)
			symbols.Add(declared)
		})
	}
	return rw.ReplaceNew(op, "func.call", op.Operands(), ir.With("callee", ir.SymbolRef(name)))
}
