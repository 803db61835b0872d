// Package tosavalidate owns the passes that say which TOSA a target runs, and
// check a program against that.
package tosavalidate

import (
	"cmp"
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	AttachTarget = passes.Def{Name: "tosa-attach-target", Anchor: "builtin.module", New: func() passes.Pass { return &attachTarget{} }}
	Validate     = passes.Def{Name: "tosa-validate", Anchor: "builtin.module", New: func() passes.Pass { return &validate{} }}
)

type validate struct{ strict, anyTypes bool }

func (p *validate) Options(o *passes.Options) {
	o.Bool(&p.anyTypes, "allow-invalid-op-datatype-combinations", false)
	o.Bool(&p.strict, "strict-op-spec-alignment", false)
}

func (p *validate) Run(_ *rewrite.Rewriter, module *ir.Op) error {
	t, err := targetOf(module)
	if err != nil {
		return err
	}
	for op := range module.PostOrder() {
		if ir.DialectOf(op.Name()) != "tosa" {
			continue
		}
		if err := cmp.Or(p.checkTypes(op, t), t.checkConstants(op), t.checkLevel(op), t.checkRounding(op), p.checkArguments(op)); err != nil {
			return err
		}
	}
	return nil
}

// constantOperands gives the first operand that must be a constant. So must those after it.
var constantOperands = [...]string{
	1: "tosa.avg_pool2d tosa.negate tosa.rescale tosa.slice_shape tosa.table",
	2: "tosa.matmul tosa.mul tosa.pad",
	3: "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.transpose_conv2d",
}

func (t target) checkConstants(op *ir.Op) error {
	first := slices.IndexFunc(constantOperands[:], func(ops string) bool { return rewrite.Selects(ops, op.Def) })
	for i, v := range op.Operands() {
		if 0 < first && first <= i && v.Constant() == nil && !t.has("dynamic") {
			return op.Errorf("needs operand #%d to be a constant, unless the target has the extension 'dynamic'", i)
		}
	}
	return nil
}

func (t target) checkRounding(op *ir.Op) error {
	switch {
	case !op.Is("tosa.rescale"):
	case op.Enum("rounding_mode") == "DOUBLE_ROUND":
		return t.require(op, "doubleround")
	case op.Enum("rounding_mode") == "INEXACT_ROUND":
		return t.require(op, "inexactround")
	}
	return nil
}
