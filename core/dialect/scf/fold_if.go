package scf

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/cf"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineFolds(d *ir.Dialect) {
	rewrite.FoldHook.Set(foldIf, d.Op("if"))
	rewrite.AddCanonical(d,
		rewrite.On("scf.if", "CombineIfs", combineIfs),
		rewrite.On("scf.if", "CombineNestedIfs", combineNested),
		rewrite.On("scf.if", "PropagateCondition", propagateCondition),
		rewrite.On("scf.if", "IfToSelect", ifToSelect),
		rewrite.On("scf.if", "DecideIf", decideIf),
		rewrite.On("scf.index_switch", "DecideSwitch", decideSwitch),
		rewrite.On("scf.execute_region", "InlineExecuteRegion", inlineExecuteRegion),
		rewrite.On("scf.for", "TrivialFor", trivialFor),
		rewrite.On("scf.for", "CarryBeforeCast", carryBeforeCast),
		rewrite.On("scf.while", "WhileConditionHolds", whileConditionHolds),
		rewrite.On("scf.while", "AlignWhile", alignWhile),
		rewrite.On("scf.while", "SinkIf", sinkIf),
		rewrite.On("scf.forall", "ShareBeforeCast", shareBeforeCast),
		rewrite.On("scf.parallel", "DropTrivialDims", dropTrivialDims),
		rewrite.On("scf.parallel", "MergeNestedParallel", mergeNestedParallel),
		rewrite.On("scf.forall", "SharpenForall", sharpenForall),
		rewrite.On("scf.forall", "DropIdleOutputs", dropIdleOutputs),
		rewrite.On("scf.for scf.if scf.while scf.index_switch scf.execute_region", "SimplifyJumps", simplifyJumps))
}

// negationOf returns c if v is not c, and otherwise nil.
func negationOf(v *ir.Value) *ir.Value {
	if op := v.From("arith.xori"); op != nil && op.Operand(1).Constant() == ir.True {
		return op.Operand(0)
	}
	return nil
}

// arm returns the block for a true (0) or false (1) condition, or nil.
func arm(op *ir.Op, i int) *ir.Block { return op.Region(i).Entry() }

func onlyYields(block *ir.Block) bool { return block == nil || block.First() == block.Last() }

func yielded(block *ir.Block) []*ir.Value {
	if block == nil {
		return nil
	}
	return block.Last().Operands()
}

func foldIf(op *ir.Op) rewrite.Folded {
	condition, then, otherwise := negationOf(op.Operand(0)), arm(op, 0), arm(op, 1)
	if condition == nil || otherwise == nil {
		return rewrite.NoFold
	}
	op.SetOperand(0, condition)
	op.Region(0).Append(otherwise)
	op.Region(1).Append(then)
	return rewrite.InPlace(true)
}

func decideIf(rw *rewrite.Rewriter, op *ir.Op) bool {
	switch constant, otherwise := op.Operand(0).Constant(), arm(op, 1); {
	case otherwise != nil && onlyYields(otherwise) && len(op.Results()) == 0:
		rw.EraseBlock(otherwise)
		return rw.Modified(op)
	case constant == ir.True:
		return rw.ReplaceWithBlock(op, arm(op, 0))
	case constant == ir.False && otherwise != nil:
		return rw.ReplaceWithBlock(op, otherwise)
	default:
		return constant == ir.False && rw.Erase(op)
	}
}

// propagateCondition puts a constant for the condition inside each arm.
func propagateCondition(rw *rewrite.Rewriter, op *ir.Op) bool {
	condition := op.Operand(0)
	if condition.Constant() != nil || condition.HasOneUse() {
		return false
	}
	var constants [2]*ir.Value
	for _, use := range usesNear(op, condition) {
		for i, region := range op.Regions() {
			if region.Contains(use.Op().Block()) {
				if constants[i] == nil {
					constants[i] = arith.Constant(&rw.Builder, ir.Bool(i == 0))
				}
				rw.SetOperand(use.Op(), use.Index(), constants[i])
			}
		}
	}
	return constants != [2]*ir.Value{}
}

// usesNear returns some uses of v, newest first, that include all those within op.
// If v has many it searches op instead, since each of many ops may ask.
func usesNear(op *ir.Op, v *ir.Value) (uses []*ir.Use) {
	const many = 32
	for use := range v.Uses() {
		if uses = append(uses, use); len(uses) > many {
			break
		}
	}
	if len(uses) <= many {
		return uses
	}
	uses = uses[:0]
	for inner := range op.PreOrder() {
		for i, operand := range inner.Operands() {
			if operand == v {
				uses = append(uses, inner.Use(i))
			}
		}
	}
	slices.Reverse(uses)
	return uses
}

// ifToSelect turns each result that the arms only pass on into a select.
func ifToSelect(rw *rewrite.Rewriter, op *ir.Op) bool {
	then, otherwise := arm(op, 0), arm(op, 1)
	passedOn := func(result *ir.Value) bool {
		return yielded(then)[result.Index()].Block() != then && yielded(otherwise)[result.Index()].Block() != otherwise
	}
	if !slices.ContainsFunc(op.Results(), passedOn) {
		return false
	}
	results, kept := make([]*ir.Value, len(op.Results())), slices.DeleteFunc(slices.Clone(op.Results()), passedOn)
	for i, result := range op.Results() {
		if a, b := yielded(then)[i], yielded(otherwise)[i]; a == b && passedOn(result) {
			results[i] = a
		} else if passedOn(result) {
			results[i] = arith.Select(&rw.Builder, op.Operand(0), a, b)
		}
	}
	for _, block := range ir.List(then, otherwise) {
		setYield(rw, block, ir.Each(kept, func(result *ir.Value) *ir.Value { return yielded(block)[result.Index()] }))
	}
	for i, v := range rebuild(rw, op, ir.TypesOf(kept), op.Operands()).Results() {
		results[kept[i].Index()] = v
	}
	return rw.Replace(op, results...)
}

func setYield(rw *rewrite.Rewriter, block *ir.Block, values []*ir.Value) {
	old := block.Last()
	rw.Within(ir.Before(old), func() { rw.Do("scf.yield", values...) })
	rw.Erase(old)
}

// combineIfs joins op to the if before it, on the same condition or its negation.
func combineIfs(rw *rewrite.Rewriter, op *ir.Op) bool {
	first := op.Prev()
	if !first.Is("scf.if") {
		return false
	}
	arms := ir.List(arm(op, 0), arm(op, 1))
	if a, b := first.Operand(0), op.Operand(0); negationOf(a) == b || negationOf(b) == a {
		slices.Reverse(arms)
	} else if a != b {
		return false
	}
	combined := rw.Op("scf.if", ir.TypesOf(slices.Concat(first.Results(), op.Results())), first.Operands())
	for i, later := range arms {
		earlier := arm(first, i)
		for j, result := range first.Results() {
			rw.ReplaceUsesIf(result, yielded(earlier)[j], func(use *ir.Use) bool { return later != nil && later.Ancestor(use.Op()) != nil })
		}
		if earlier != nil && later != nil {
			values := slices.Concat(yielded(earlier), yielded(later))
			rw.Erase(earlier.Last())
			rw.MergeBlocks(later, earlier)
			setYield(rw, earlier, values)
		} else if earlier == nil {
			earlier = later
		}
		if earlier != nil {
			combined.Region(i).Append(earlier)
		}
	}
	rw.Replace(first, combined.Results()[:len(first.Results())]...)
	return rw.Replace(op, combined.Results()[len(first.Results()):]...)
}

// combineNested joins an if to the one that is all it holds, if neither has work in its else.
func combineNested(rw *rewrite.Rewriter, op *ir.Op) bool {
	then := arm(op, 0)
	inner := then.First()
	if !inner.Is("scf.if") || inner.Next() != then.Last() || !onlyYields(arm(op, 1)) || !onlyYields(arm(inner, 1)) {
		return false
	}
	values, otherwise := slices.Clone(yielded(then)), yielded(arm(op, 1))
	for i, v := range values {
		if v.Op() == inner && yielded(arm(inner, 1))[v.Index()] != otherwise[i] {
			return false
		}
	}
	both := arith.Binary(&rw.Builder, "arith.andi", op.Operand(0), inner.Operand(0))
	results := make([]*ir.Value, len(values))
	for i, v := range values {
		if v.Op() == inner {
			values[i] = yielded(arm(inner, 0))[v.Index()]
		} else {
			results[i] = arith.Select(&rw.Builder, op.Operand(0), v, otherwise[i])
		}
	}
	combined := rw.Op("scf.if", ir.TypesOf(op.Results()), ir.List(both))
	setYield(rw, combined.Region(0).Append(arm(inner, 0)), values)
	if len(values) > 0 {
		combined.Region(1).Append(arm(op, 1))
	}
	for i, v := range combined.Results() {
		if results[i] == nil {
			results[i] = v
		}
	}
	return rw.Replace(op, results...)
}

func decideSwitch(rw *rewrite.Rewriter, op *ir.Op) bool {
	value, known := op.Operand(0).ConstantInt()
	return known && rw.ReplaceWithBlock(op, arm(op, 1+slices.Index(op.Attr("cases").Ints(), value)))
}

func inlineExecuteRegion(rw *rewrite.Rewriter, op *ir.Op) bool {
	switch parent := op.Parent(); {
	case op.Attr("no_inline").Bool():
		return false
	case op.Region(0).HasOneBlock():
		return op.Body().Last().Is("scf.yield") && rw.ReplaceWithBlock(op, op.Body())
	case !parent.Has(ir.FunctionLike) && !parent.Is(op.Name()):
		return false
	}
	head := op.Block()
	rest := rw.SplitBlock(ir.Before(op))
	rw.Point = ir.EndOf(head)
	cf.Br(&rw.Builder, op.Body())
	for block := range op.Region(0).Blocks() {
		if yield := block.Last(); yield.Is("scf.yield") {
			cf.Br(rw.At(yield), rest, yield.Operands()...)
			rw.Erase(yield)
		}
	}
	rw.InlineRegion(op.Region(0), rest.Region(), rest)
	return rw.Replace(op, ir.Each(op.Results(), func(v *ir.Value) *ir.Value { return rest.AddArg(v.Type(), op.Loc) })...)
}
