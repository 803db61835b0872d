package scf

import (
	"math/big"
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// How often a loop runs.
const (
	unknownTrips = iota - 1
	never
	once
	often
)

func tripsBetween(distance, step *big.Int) int {
	switch {
	case step == nil && distance != nil && distance.Sign() <= 0, step != nil && distance != nil && step.Sign() < 0 && distance.Sign() > 0:
		return never
	case distance == nil || step == nil || step.Sign() <= 0:
		return unknownTrips
	case distance.Sign() <= 0:
		return never
	case distance.Cmp(step) <= 0:
		return once
	}
	return often
}

func trips(lower, upper, step iface.Mixed, signed bool) int {
	number := func(m iface.Mixed) *big.Int {
		if m.Value == nil {
			return big.NewInt(m.Number)
		}
		if constant := m.Value.Constant(); constant.Kind() == ir.IntegerAttr {
			return constant.Int().Big(signed)
		}
		return nil
	}
	// A step must be positive, and MLIR takes a loop with any other not to run.
	if lower == upper || step.Is(0) {
		return never
	}
	if first, end := number(lower), number(upper); first != nil && end != nil {
		return tripsBetween(end.Sub(end, first), number(step))
	}
	flag := "nuw"
	if signed {
		flag = "nsw"
	}
	if upper.Value != nil {
		if sum := upper.Value.From("arith.addi"); sum != nil && sum.Operand(0) == lower.Value && sum.HasFlag("overflowFlags", flag) {
			return tripsBetween(number(iface.Dynamic(sum.Operand(1))), number(step))
		}
	}
	return unknownTrips
}

func trivialFor(rw *rewrite.Rewriter, op *ir.Op) bool {
	bounds, inits, body := ir.Each(op.Operands()[:3], iface.Dynamic), op.Group("initArgs"), op.Body()
	switch trips(bounds[0], bounds[1], bounds[2], op.Attr("unsignedCmp") == nil) {
	case never:
		return rw.Replace(op, inits...)
	case once:
		return rw.ReplaceWithBlock(op, body, append(ir.List(op.Operand(0)), inits...)...)
	case often:
		return onlyYields(body) && !slices.ContainsFunc(yielded(body), func(v *ir.Value) bool { return v.Block() == body }) &&
			rw.Replace(op, yielded(body)...)
	}
	return false
}

// carryBeforeCast makes a loop carry a tensor in the type it had before a cast forgot its sizes.
func carryBeforeCast(rw *rewrite.Rewriter, op *ir.Op) bool {
	for i, init := range op.Group("initArgs") {
		source, result := beforeCast(init), op.Results()[i]
		if source == nil || !result.HasOneUse() {
			continue
		}
		sharp := source.Type()
		retype(rw, op.Body().Arg(1+i), sharp)
		retype(rw, result, sharp)
		yield := op.Body().Last()
		rw.SetOperand(yield, i, iface.CastTo(rw.At(yield), sharp, yield.Operand(i)))
		return rw.SetOperand(op, 3+i, source)
	}
	return false
}

// shareBeforeCast is carryBeforeCast for the outputs of a forall.
func shareBeforeCast(rw *rewrite.Rewriter, op *ir.Op) (changed bool) {
	start, _ := op.GroupSpan("outputs")
	for i, arg := range forallLoop(op).Carried {
		if source := beforeCast(op.Operand(start + i)); source != nil {
			retype(rw, arg, source.Type())
			retype(rw, op.Results()[i], source.Type())
			changed = rw.SetOperand(op, start+i, source)
		}
	}
	return changed
}

// beforeCast returns the tensor that v is a cast of, if that forgets some sizes.
func beforeCast(v *ir.Value) *ir.Value {
	if cast := v.From("tensor.cast"); cast != nil {
		if vague, sharp := v.Type(), cast.Operand(0).Type(); vague != sharp && vague.IsRanked() && sharp.IsRanked() && iface.KeepsSizes(vague.Shape(), sharp.Shape()) {
			return cast.Operand(0)
		}
	}
	return nil
}

// retype changes the type of a tensor, and casts it back for all but the parallel insertions into it.
func retype(rw *rewrite.Rewriter, v *ir.Value, t *ir.Type) {
	old := v.Type()
	v.SetType(t)
	rw.Point = ir.AfterDef(v)
	back := iface.CastTo(&rw.Builder, old, v)
	rw.ReplaceUsesIf(v, back, func(use *ir.Use) bool {
		return use.Op() != back.Op() && (use.Index() != 1 || use.Op().Parent() != v.Block().Last() || !v.Block().Last().Is("scf.forall.in_parallel"))
	})
}

// trivialDims marks the dimensions that run once, and reports whether any never runs.
func trivialDims(loop iface.Loop) (single []bool, empty bool) {
	for i := range loop.IVs {
		count := trips(loop.Lower[i], loop.Upper[i], loop.Steps[i], true)
		single, empty = append(single, count == once), empty || count == never
	}
	return single, empty
}

// dropDims puts each single dimension's lower bound in place of its variable.
func dropDims(rw *rewrite.Rewriter, op *ir.Op, loop iface.Loop, single []bool) {
	for i, iv := range loop.IVs {
		if single[i] {
			rw.ReplaceUses(iv, arith.IndexValue(&rw.Builder, loop.Lower[i]))
		}
	}
	op.Body().EraseArgs(func(arg *ir.Value) bool { return arg.Index() < len(single) && single[arg.Index()] })
}

func dropTrivialDims(rw *rewrite.Rewriter, op *ir.Op) bool {
	loop, inits := iface.LoopHook.Of(op)(op), op.Group("initVals")
	single, empty := trivialDims(loop)
	if empty || !slices.Contains(single, true) {
		return empty && rw.Replace(op, inits...)
	}
	dropDims(rw, op, loop, single)
	if slices.Contains(single, false) {
		for _, group := range [...]string{"lowerBound", "upperBound", "step"} {
			op.SetGroup(group, iface.Without(op.Group(group), single)...)
		}
		return rw.ReplaceOp(op, rebuild(rw, op, ir.TypesOf(inits), op.Operands()))
	}
	reduce := op.Body().Last()
	rw.InlineBlock(op.Body(), ir.Before(op))
	var results []*ir.Value
	for i, region := range reduce.Regions() {
		result := region.Entry().Last()
		rw.InlineBlock(region.Entry(), ir.Before(op), inits[i], reduce.Operand(i))
		results = append(results, result.Operand(0))
		rw.Erase(result)
	}
	rw.Erase(reduce)
	return rw.Replace(op, results...)
}

func mergeNestedParallel(rw *rewrite.Rewriter, op *ir.Op) bool {
	body := op.Body()
	inner := body.First()
	if !inner.Is(op.Name()) || inner.Next() != body.Last() || len(op.Results())+len(inner.Results()) > 0 ||
		slices.ContainsFunc(inner.Operands(), func(v *ir.Value) bool { return v.Block() == body }) {
		return false
	}
	both := func(group string) []*ir.Value { return slices.Concat(op.Group(group), inner.Group(group)) }
	merged := rw.Grouped(op.Name(), nil, ir.List(both("lowerBound"), both("upperBound"), both("step"), nil))
	loop := merged.Region(0).Append(inner.Body())
	for i, iv := range body.Args() {
		rw.ReplaceUses(iv, loop.InsertArg(i, ir.Index, iv.Loc()))
	}
	return rw.Erase(op)
}

// sharpenForall writes constant bounds into the op, and drops the dimensions that
// run once unless they are mapped to a device.
func sharpenForall(rw *rewrite.Rewriter, op *ir.Op) (changed bool) {
	loop := iface.LoopHook.Of(op)(op)
	single, empty := trivialDims(loop)
	switch mapped := len(op.Attr("mapping").Elems()) > 0; {
	case mapped:
		for i, iv := range loop.IVs {
			if single[i] && iv.IsUsed() {
				rw.ReplaceUses(iv, arith.IndexValue(&rw.Builder, loop.Lower[i]))
				changed = true
			}
		}
		single = make([]bool, len(single))
	case empty:
		return rw.Replace(op, op.Group("outputs")...)
	case !slices.Contains(single, false):
		dropDims(rw, op, loop, single)
		return inlineForall(rw, op)
	}
	dropDims(rw, op, loop, single)
	for _, name := range [...]string{"LowerBound", "UpperBound", "Step"} {
		bounds, sharper := iface.Sharpen(iface.Without(iface.MixedOf(op, "static"+name, "dynamic"+name), single), false)
		if sharper || slices.Contains(single, true) {
			static, values := iface.Split(bounds)
			op.SetGroup("dynamic"+name, values...)
			changed = rw.SetAttr(op, "static"+name, ir.DenseArray(ir.I64, static...))
		}
	}
	return changed
}

// dropIdleOutputs removes the shared outputs that nothing is inserted into, or whose results are unused.
func dropIdleOutputs(rw *rewrite.Rewriter, op *ir.Op) bool {
	outputs, rank := op.Group("outputs"), len(op.Body().Args())-len(op.Results())
	idle := make([]bool, len(outputs))
	for i, arg := range op.Body().Args()[rank:] {
		inserts := slices.DeleteFunc(slices.Collect(op.Body().Last().Children()), func(insert *ir.Op) bool {
			return !slices.Contains(insert.Operands()[1:], arg)
		})
		if idle[i] = len(inserts) == 0 || !op.Results()[i].IsUsed(); idle[i] {
			for _, insert := range inserts {
				rw.Erase(insert)
			}
			rw.ReplaceUses(arg, outputs[i])
			rw.ReplaceUses(op.Results()[i], outputs[i])
		}
	}
	if !slices.Contains(idle, true) {
		return false
	}
	op.Body().EraseArgs(func(arg *ir.Value) bool { return arg.Index() >= rank && idle[arg.Index()-rank] })
	op.SetGroup("outputs", iface.Without(outputs, idle)...)
	return dropResults(rw, op, func(result *ir.Value) bool { return idle[result.Index()] })
}

// inlineForall replaces a forall without dimensions by its body, with ordinary insertions.
func inlineForall(rw *rewrite.Rewriter, op *ir.Op) bool {
	terminator := op.Body().Last()
	inserts := slices.Collect(terminator.Children())
	if slices.ContainsFunc(inserts, func(insert *ir.Op) bool { return !insert.Is("tensor.parallel_insert_slice") }) {
		panic(op.Report(diag.Unsupported, "can be inlined only if it ends in tensor.parallel_insert_slice ops"))
	}
	outputs := ir.Each(inserts, func(insert *ir.Op) int { return insert.Operand(1).Index() })
	results := slices.Clone(op.Group("outputs"))
	rw.InlineBlock(op.Body(), ir.Before(op), results...)
	for i, insert := range inserts {
		dest := results[outputs[i]]
		results[outputs[i]] = iface.SliceOf(insert).Build(&rw.Builder, "tensor.insert_slice", ir.List(dest.Type()), insert.Operand(0), dest).Result()
	}
	rw.Erase(terminator)
	return rw.Replace(op, results...)
}
