package spirv

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

func defineCanonical(d *ir.Dialect) {
	rewrite.AddCanonical(d,
		rewrite.On("spirv.AccessChain", "JoinAccessChains", joinAccessChains),
		rewrite.On("spirv.LogicalNot", "NegateEquality", negateEquality),
		rewrite.On("spirv.UMod", "ModOfMod", modOfMod),
		rewrite.On("spirv.IAddCarry spirv.SMulExtended spirv.UMulExtended", "FoldExtended", foldExtended),
		rewrite.On("spirv.mlir.selection", "SelectionToSelect", selectionToSelect),
	)
}

func joinAccessChains(rw *rewrite.Rewriter, op *ir.Op) bool {
	inner := op.Operand(0).From(op.Name())
	return inner != nil && rw.ReplaceNew(op, op.Name(), slices.Concat(inner.Operands(), op.Operands()[1:]))
}

func negateEquality(rw *rewrite.Rewriter, op *ir.Op) bool {
	opposites := []string{"spirv.IEqual", "spirv.INotEqual", "spirv.LogicalEqual", "spirv.LogicalNotEqual"}
	i := slices.IndexFunc(opposites, op.Operand(0).Op().Is)
	return i >= 0 && rw.ReplaceNew(op, opposites[i^1], op.Operand(0).Op().Operands())
}

// modOfMod skips a first remainder by a multiple of the divisor.
func modOfMod(rw *rewrite.Rewriter, op *ir.Op) bool {
	inner := op.Operand(0).From(op.Name())
	if inner == nil {
		return false
	}
	divides := arith.Evaluate(op.Type(), ir.List(inner.Operand(1), op.Operand(1)), func(x []num.Int) (num.Int, bool) {
		return x[0], !x[1].IsZero() && x[0].Rem(x[1], false).IsZero()
	})
	return divides != nil && rw.ReplaceNew(op, op.Name(), ir.List(inner.Operand(0), op.Operand(1)))
}

// foldExtended handles the ops that give a low and a high part.
func foldExtended(rw *rewrite.Rewriter, op *ir.Op) bool {
	x, t, isSum := op.Operand(0), op.Operand(0).Type(), op.Is("spirv.IAddCarry")
	if by := op.Operand(1).Constant().Uniform(); by.Kind() == ir.IntegerAttr && (by.Int().IsZero() || by.Int().IsOne() && op.Is("spirv.UMulExtended")) {
		none := op.Operand(1)
		if !isSum {
			if none = Constant(&rw.Builder, ir.SplatOf(t, ir.Integer(t.Elem(), 0)), t); by.Int().IsZero() {
				x = none
			}
		}
		return rw.ReplaceNew(op, "spirv.CompositeConstruct", ir.List(x, none))
	}
	part := func(high bool) *ir.Attr {
		return arith.Evaluate(t, op.Operands(), func(x []num.Int) (num.Int, bool) {
			switch sum, carries := x[0].AddOverflow(x[1], false); {
			case isSum && high:
				return num.Bool(carries).ZExt(sum.Width()), true
			case isSum:
				return sum, true
			case high:
				return x[0].MulHigh(x[1], op.Is("spirv.SMulExtended")), true
			}
			return x[0].Mul(x[1]), true
		})
	}
	low := part(false)
	if low == nil || low.Is("ub.poison") {
		return false
	}
	parts := ir.List(Constant(&rw.Builder, low, t), Constant(&rw.Builder, part(true), t))
	pair := rw.Value("spirv.Undef", op.Type())
	for i, v := range parts {
		pair = rw.ValueWith("spirv.CompositeInsert", op.Type(), ir.List(v, pair), ir.With("indices", ir.Array(ir.Integer(ir.I32, int64(i)))))
	}
	return rw.Replace(op, pair)
}

// selectionToSelect handles a conditional whose arms each only store a scalar or vector to one place.
func selectionToSelect(rw *rewrite.Rewriter, op *ir.Op) bool {
	blocks := slices.Collect(op.Region(0).Blocks())
	if len(blocks) != 4 || len(op.Results()) > 0 || !blocks[0].First().Is("spirv.BranchConditional") {
		return false
	}
	branch := blocks[0].First()
	var stores []*ir.Op
	for _, arm := range branch.Successors() {
		if store := arm.First(); store.Is("spirv.Store") && store.Next().Is("spirv.Branch") && arm.Successors()[0] == blocks[3] && len(arm.Args()) == 0 {
			stores = append(stores, store)
		}
	}
	if len(stores) != 2 || stores[0].Operand(0) != stores[1].Operand(0) || !rewrite.SameShape(stores[0], stores[1]) || isOurs(stores[0].Operand(1).Type()) {
		return false
	}
	value := rw.Value("spirv.Select", stores[0].Operand(1).Type(), branch.Operand(0), stores[0].Operand(1), stores[1].Operand(1))
	rw.Op("spirv.Store", nil, ir.List(stores[0].Operand(0), value), stores[0].Attrs()...)
	return rw.Erase(op)
}
