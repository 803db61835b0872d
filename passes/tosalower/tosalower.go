// Package tosalower owns the passes that lower TOSA to linalg and the dialects
// around it.
package tosalower

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	Linalg   = passes.Def{Name: "tosa-to-linalg", Anchor: "FunctionOpInterface", New: func() passes.Pass { return toLinalg{} }}
	Named    = passes.Def{Name: "tosa-to-linalg-named", Anchor: "FunctionOpInterface", New: func() passes.Pass { return &toNamed{} }}
	Arith    = passes.Def{Name: "tosa-to-arith", New: func() passes.Pass { return &toArith{} }}
	Tensor   = passes.Def{Name: "tosa-to-tensor", Run: toTensor}
	SCF      = passes.Def{Name: "tosa-to-scf", Run: toSCF}
	Pipeline = passes.Def{Name: "tosa-to-linalg-pipeline", Recipe: func() passes.Recipe { return pipeline{} }}
)

type pipeline struct{}

func (pipeline) Options(*passes.Options) {}

func (pipeline) Pipeline() string {
	return "func.func(tosa-optional-decompositions,canonicalize,tosa-infer-shapes,tosa-make-broadcastable,tosa-to-linalg-named," +
		"canonicalize,tosa-layerwise-constant-fold,tosa-make-broadcastable),tosa-validate,func.func(tosa-to-linalg)"
}

// signless drops the sign of unsigned integers, which arith and linalg do not take.
var signless = rewrite.TypeConverter{KeepCasts: true, Convert: withoutSign}

func withoutSign(t *ir.Type) *ir.Type {
	if elem := t.Elem(); elem.IsInt() && elem.Sign() == ir.Unsigned {
		return t.WithElem(ir.Int(elem.Width()))
	}
	return t
}

// lowering builds the results of b.op from its operands, or returns b.decline.
type lowering func(b emitter, in []*ir.Value) []*ir.Value

func (l lowering) apply(rw *rewrite.Rewriter, op *ir.Op, in []*ir.Value, types []*ir.Type) bool {
	if slices.ContainsFunc(append(ir.TypesOf(in), types...), func(t *ir.Type) bool { return t.IsTensor() && !t.IsRanked() }) {
		return rw.Decline("its tensors must be ranked")
	}
	b := emitter{scalars{&rw.Builder, op, types[0].Elem()}, rw, types[0]}
	results := l(b, in)
	for i, v := range results {
		results[i] = b.castTo(types[i], v)
	}
	return results != nil && rw.Replace(op, results...)
}

// asGiven lowers the ops that root selects, and leaves their types as they are.
func asGiven(root string, l lowering) rewrite.Pattern {
	return rewrite.On(root, root, func(rw *rewrite.Rewriter, op *ir.Op) bool {
		return l.apply(rw, op, op.Operands(), ir.TypesOf(op.Results()))
	})
}

// converted is asGiven for a lowering that works on signless integers.
func converted(root string, l lowering) rewrite.Pattern {
	return rewrite.Lower(root, func(rw *rewrite.Rewriter, op *ir.Op, in rewrite.Operands) bool {
		return l.apply(rw, op, in.All(), ir.List(withoutSign(op.Type())))
	})
}

type toLinalg struct{}

// Options takes two that only matter to the pipeline around the pass.
func (toLinalg) Options(o *passes.Options) {
	o.Ignore("aggressive-reduce-constant")
	o.Ignore("disable-tosa-decompositions")
}

func (toLinalg) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(
			asGiven("tosa.table", lowerTable),
			rewrite.Lower("TosaElementwiseOperator tosa.cast tosa.negate tosa.mul tosa.clamp", lowerElementwise),
			asGiven("tosa.identity", func(_ emitter, in []*ir.Value) []*ir.Value { return ir.List(in[0]) }),
			converted("tosa.reduce_all tosa.reduce_any tosa.reduce_max tosa.reduce_min tosa.reduce_product tosa.reduce_sum", lowerReduce),
			converted("tosa.argmax", lowerArgMax), asGiven("tosa.fft2d tosa.rfft2d", lowerFFT),
			asGiven("tosa.gather", lowerGather), asGiven("tosa.reverse", lowerReverse), asGiven("tosa.tile", lowerTile),
			asGiven("tosa.rescale", lowerRescale), asGiven("tosa.resize", lowerResize)),
		Types: &signless, Illegal: "tosa", Otherwise: rewrite.Legal, Full: true,
		Legal: `tosa.apply_scale tosa.concat tosa.cond_if tosa.const tosa.const_shape tosa.pad tosa.reshape
			tosa.slice tosa.while_loop`,
	})
}

type toNamed struct{ filtersLast bool }

func (p *toNamed) Options(o *passes.Options) {
	o.Bool(&p.filtersLast, "prefer-conv2d-kernel-layout-hwcf", false)
}

func (p *toNamed) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(asGiven("tosa.conv2d tosa.conv3d tosa.depthwise_conv2d", p.lowerConv),
			converted("tosa.max_pool2d", lowerMaxPool), asGiven("tosa.avg_pool2d", lowerAveragePool),
			asGiven("tosa.matmul", lowerMatMul), asGiven("tosa.transpose", lowerTranspose)),
		Types: &signless, Otherwise: rewrite.Legal, Full: true,
		Illegal: "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.max_pool2d tosa.avg_pool2d tosa.matmul tosa.transpose",
	})
}

type toArith struct{ scales, narrow bool }

func (p *toArith) Options(o *passes.Options) {
	o.Bool(&p.scales, "include-apply-rescale", false)
	o.Bool(&p.narrow, "use-32-bit", false)
}

func (p *toArith) Run(rw *rewrite.Rewriter, op *ir.Op) error {
	patterns := ir.List(rewrite.On("tosa.const", "ConstToArith", func(rw *rewrite.Rewriter, op *ir.Op) bool {
		return rw.Replace(op, arith.Constant(&rw.Builder, op.Attr("values")))
	}))
	if p.scales {
		patterns = append(patterns, asGiven("tosa.apply_scale", p.lowerScale))
	}
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(patterns...), Legal: "arith",
		Illegal: choose(p.scales, "tosa.const tosa.apply_scale", "tosa.const"),
	})
}

func toTensor(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(converted("tosa.concat", lowerConcat), converted("tosa.pad", lowerPad),
			converted("tosa.reshape", lowerReshape), converted("tosa.slice", lowerSlice)),
		Types: &signless, Illegal: "tosa.concat tosa.pad tosa.reshape tosa.slice", Legal: "arith tensor",
	})
}

func toSCF(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(rewrite.On("tosa.cond_if", "IfToSCF", lowerIf),
			rewrite.On("tosa.while_loop", "WhileToSCF", lowerWhile), asGiven("tosa.scatter", lowerScatter)),
		Illegal: "tosa.cond_if tosa.scatter tosa.while_loop", Otherwise: rewrite.Legal,
	})
}
