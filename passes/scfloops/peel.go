package scfloops

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Peel splits the first iteration off each scf.for, or the last if that is not a whole step.
var Peel = passes.Def{Name: "scf-for-loop-peeling", New: func() passes.Pass { return &peel{} }}

type peel struct{ front, skipPartial bool }

func (p *peel) Options(o *passes.Options) {
	o.Bool(&p.front, "peel-front", false)
	o.Bool(&p.skipPartial, "skip-partial", true)
}

// Marks last while the pass runs, so that copies of a loop inherit them.
const peeledMark, partialMark = "mlirplay.peeled", "mlirplay.partial"

func (p *peel) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Apply(root, rewrite.On("scf.for", "PeelLoop", func(rw *rewrite.Rewriter, loop *ir.Op) bool {
		if loop.Attr(peeledMark) != nil || isUnsigned(loop) {
			return false
		}
		if p.front {
			return peelFirst(rw, loop)
		}
		for outer := loop.Parent(); outer != nil && p.skipPartial; outer = outer.Parent() {
			if outer.Attr(partialMark) != nil {
				return false
			}
		}
		return peelLast(rw, loop)
	}))
	for op := range root.PreOrder() {
		if op.Is("scf.for") {
			op.SetAttr(peeledMark, nil)
			op.SetAttr(partialMark, nil)
		}
	}
	return nil
}

// split makes a loop end at a point that is a function of its bounds and step, and
// returns a copy that goes on from there. Unless ordered says that the loop's range
// holds the point, clamp brings it inside, so that an empty loop stays empty.
func split(rw *rewrite.Rewriter, loop *ir.Op, point affineops.Bound, ordered bool, clamp string, limit *ir.Value) (rest *ir.Op) {
	t := limit.Type()
	point.Operands = ir.Each(point.Operands, func(v *ir.Value) *ir.Value { return cast(rw, ir.Index, v) })
	at := cast(rw, t, rw.OrFold(point.Apply(&rw.Builder)))
	if !ordered {
		at = arith.Binary(&rw.Builder, clamp, at, limit)
	}
	rw.SetAttr(loop, peeledMark, ir.Unit)
	rw.Point = ir.After(loop)
	rest = rw.Clone(loop, nil)
	for i, result := range loop.Results() {
		rw.ReplaceUses(result, rest.Results()[i])
		rw.SetOperand(rest, 3+i, result)
	}
	rw.SetOperand(rest, 0, at)
	rw.SetOperand(loop, 1, at)
	return rest
}

func cast(rw *rewrite.Rewriter, t *ir.Type, v *ir.Value) *ir.Value {
	if v.Type() == t {
		return v
	}
	return rw.OrFold(rw.Value("arith.index_cast", t, v))
}

// isConstant reports whether a loop's bounds and step are constants of at most 64 bits.
func isConstant(loop *ir.Op) bool {
	return !slices.ContainsFunc(loop.Operands()[:3], func(v *ir.Value) bool { return v.Constant() == nil || v.Type().Width() > 64 })
}

func peelFirst(rw *rewrite.Rewriter, loop *ir.Op) bool {
	lower, upper, step := loop.Operand(0), loop.Operand(1), loop.Operand(2)
	size, known := step.ConstantInt()
	if lower.Type().Width() != 64 && !isConstant(loop) || known && Exceeds(iface.Dynamic(lower), iface.Dynamic(upper), -size) {
		return false
	}
	second := affineops.Bound{Map: affine.NewMap(0, 2, affine.Add(affine.Symbol(0), affine.Symbol(1))), Operands: ir.List(lower, step)}
	split(rw, loop, second, Exceeds(iface.Dynamic(upper), iface.Dynamic(lower), 1), "arith.minsi", upper)
	return true
}

func peelLast(rw *rewrite.Rewriter, loop *ir.Op) bool {
	lower, upper, step := loop.Operand(0), loop.Operand(1), loop.Operand(2)
	s := affine.Symbols(0, 3)
	excess := affineops.Bound{Map: affine.NewMap(0, 3, affine.Mod(affine.Sub(s[1], s[0]), s[2])), Operands: ir.List(lower, upper, step)}
	if size, known := step.ConstantInt(); lower.Type().Width() > 64 || known && size <= 1 || excess.Composed().Map.Results[0].IsConst(0) {
		return false
	}
	last := excess.Each(func(e *affine.Expr) *affine.Expr { return affine.Sub(s[1], e) })
	rest := split(rw, loop, last, Exceeds(iface.Dynamic(upper), iface.Dynamic(lower), 0), "arith.maxsi", lower)
	rw.SetAttr(rest, partialMark, ir.Unit)
	for _, part := range ir.List(loop, rest) {
		for op := range part.PostOrder() {
			if op.Is("affine.min") || op.Is("affine.max") {
				f, iv := newFacts(), part.Body().Arg(0)
				f.rows[iv] = f.Var()
				if left := f.of(upper).Minus(f.of(iv)); part == loop {
					f.AtMost(f.of(step), left)
				} else {
					f.Less(left, f.of(step))
				}
				f.decide(rw, op)
			}
		}
	}
	return true
}
