package arithexpand

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/formula"
)

// Pass is arith-expand.
var Pass = passes.Def{Name: "arith-expand", New: func() passes.Pass { return new(expansion) }}

type expansion struct{ bf16, f8e8m0, f4e2m1 bool }

func (p *expansion) Options(o *passes.Options) {
	o.Bool(&p.bf16, "include-bf16", false)
	o.Bool(&p.f8e8m0, "include-f8e8m0", false)
	o.Bool(&p.f4e2m1, "include-f4e2m1", false)
}

const expanded = `arith.ceildivsi arith.ceildivui arith.floordivsi arith.maxsi arith.maxui arith.minsi arith.minui
	arith.maximumf arith.minimumf arith.maxnumf arith.minnumf arith.scaling_extf arith.scaling_truncf`

func (p *expansion) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	patterns := rewrite.NewPatterns(slices.Concat(Divisions, []rewrite.Pattern{
		formula.Pattern("arith.maxsi", "select(sgt(x, y), x, y)"),
		formula.Pattern("arith.maxui", "select(ugt(x, y), x, y)"),
		formula.Pattern("arith.minsi", "select(slt(x, y), x, y)"),
		formula.Pattern("arith.minui", "select(ult(x, y), x, y)"),
		formula.Pattern("arith.maximumf", "m = select(^ugt(x, y), x, y)  select(^uno(y, y), y, m)"),
		formula.Pattern("arith.minimumf", "m = select(^ult(x, y), x, y)  select(^uno(y, y), y, m)"),
		formula.Pattern("arith.maxnumf", "m = select(^ugt(x, y), x, y)  select(^uno(x, x), y, m)"),
		formula.Pattern("arith.minnumf", "m = select(^ult(x, y), x, y)  select(^uno(x, x), y, m)"),
		formula.Computed("arith.scaling_extf", expandScaling),
		formula.Computed("arith.scaling_truncf", expandScaling),
		formula.Computed("arith.extf", expandExtension),
		formula.Computed("arith.truncf", expandTruncation),
	})...)
	return rw.Convert(root, &rewrite.Conversion{Patterns: patterns, Legal: "arith vector", Illegal: expanded, Local: true,
		Decide: func(op *ir.Op) rewrite.Legality {
			switch {
			case op.Is("arith.extf"):
				return rewrite.LegalIf(!p.emulates(op.Operand(0).Type().Elem(), op.Type().Elem()))
			case op.Is("arith.truncf"):
				return rewrite.LegalIf(!p.emulates(op.Type().Elem(), op.Operand(0).Type().Elem()))
			}
			return rewrite.Unknown
		}})
}

// emulates reports whether casts between two float types are to become integer arithmetic.
func (p *expansion) emulates(narrow, wide *ir.Type) bool {
	switch narrow.Format() {
	case num.BF16:
		return p.bf16 && wide == ir.F32
	case num.F8E8M0FNU:
		return p.f8e8m0
	}
	return p.f4e2m1 && narrow.Format() == num.F4E2M1FN
}
