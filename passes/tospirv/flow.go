package tospirv

import (
	"slices"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

var (
	cfRules = []rule{{"cf.br cf.cond_br", lowerBranch}}
	ubRules = []rule{
		{"ub.poison", computed(func(e emitter, _ *ir.Op, t *ir.Type, _ []*ir.Value) *ir.Value { return e.Value("spirv.Undef", t) })},
		{"ub.unreachable", func(e emitter, op *ir.Op, _ []*ir.Value) bool { return e.ReplaceOp(op, e.Do("spirv.Unreachable")) }},
	}
	scfRules = []rule{{"scf.if", lowerIf}, {"scf.for", lowerFor}, {"scf.while", lowerWhile}, {"scf.yield scf.condition", lowerYield}}
)

func (e emitter) jump(to *ir.Block, args ...*ir.Value) {
	e.Build(&ir.State{Def: ir.MustOp("spirv.Branch"), Operands: args, Successors: ir.List(to)})
}

// fork builds a conditional branch. Of args, the first n go to yes, and the rest to no.
func (e emitter) fork(condition *ir.Value, yes, no *ir.Block, n int, args ...*ir.Value) {
	e.Build(&ir.State{
		Def: ir.MustOp("spirv.BranchConditional"), Operands: append(ir.List(condition), args...),
		Segments: ir.List(1, int64(n), int64(len(args)-n)), Successors: ir.List(yes, no),
	})
}

func lowerBranch(e emitter, op *ir.Op, in []*ir.Value) bool {
	to := op.Successors()
	for _, block := range to {
		e.ConvertBlock(block) // its arguments have the types of the operands, which could be converted
	}
	if len(to) == 1 {
		e.jump(to[0], in...)
	} else {
		e.fork(in[0], to[0], to[1], len(op.SuccessorOperands(0)), in[1:]...)
	}
	return e.Erase(op)
}

// yield is what the terminators of an scf op need once that is gone.
type yield struct {
	// results are the variables through which values leave.
	results []*ir.Value
	// next is where control goes, and counter and step are those of an scf.for.
	next          *ir.Block
	counter, step *ir.Value
}

// structure replaces op by a loop or selection, whose blocks fill puts before the merge block.
// The results start as initial, if that is given.
func (e emitter) structure(op *ir.Op, kind string, initial []*ir.Value, fill func(region *ir.Region, merge *ir.Block) yield) bool {
	types := ir.Each(ir.TypesOf(op.Results()), e.convert)
	if slices.Contains(types, nil) {
		return false
	}
	results := ir.Each(types, func(t *ir.Type) *ir.Value { return spirv.Variable(&e.Builder, t) })
	e.storeAll(results, initial)
	made := e.Op("spirv.mlir."+kind, nil, nil, ir.With(kind+"_control", spirv.Case(kind+"_control", "None")))
	loaded := make([]*ir.Value, len(types))
	for i, variable := range slices.Backward(results) {
		loaded[i] = spirv.Load(&e.Builder, variable)
	}
	merge := e.NewBlock(made.Region(0), nil)
	e.Do("spirv.mlir.merge")
	y := fill(made.Region(0), merge)
	y.results = results
	e.yields[made] = y
	return e.Rewriter.Replace(op, loaded...)
}

func (e emitter) storeAll(variables, values []*ir.Value) {
	for i, v := range values {
		e.Do("spirv.Store", variables[i], v)
	}
}

func lowerIf(e emitter, op *ir.Op, in []*ir.Value) bool {
	return e.structure(op, "selection", nil, func(region *ir.Region, merge *ir.Block) yield {
		header, ways := e.NewBlock(region, merge), ir.List(merge, merge)
		for i, branch := range op.Regions() {
			if !branch.IsEmpty() {
				ways[i] = branch.Entry()
				e.InlineRegion(branch, region, merge)
			}
		}
		e.Point = ir.EndOf(header)
		e.fork(in[0], ways[0], ways[1], 0)
		return yield{next: merge}
	})
}

// loopHeader builds the entry and header blocks of a loop.
func (e emitter) loopHeader(region *ir.Region, merge *ir.Block, inits []*ir.Value) *ir.Block {
	header := e.NewBlock(region, merge, ir.TypesOf(inits)...)
	e.NewBlock(region, header)
	e.jump(header, inits...)
	e.Point = ir.EndOf(header)
	return header
}

func lowerFor(e emitter, op *ir.Op, in []*ir.Value) bool {
	less, initial := "SLessThan", in[3:]
	if op.Attr("unsignedCmp") != nil {
		less = "ULessThan"
	}
	lower, isKnown := op.Operand(0).ConstantInt()
	if upper, _ := op.Operand(1).ConstantInt(); isKnown && lower >= 0 && lower < upper {
		initial = nil // the body is sure to set the results
	}
	return e.structure(op, "loop", initial, func(region *ir.Region, merge *ir.Block) yield {
		header := e.loopHeader(region, merge, slices.Concat(in[:1], in[3:]))
		body := region.Insert(&ir.Block{}, merge)
		e.fork(e.eval(less, header.Arg(0), in[1]), body, merge, 0)
		e.MergeBlocks(op.Body(), body, header.Args()...)
		return yield{next: header, counter: header.Arg(0), step: in[2]}
	})
}

func lowerWhile(e emitter, op *ir.Op, in []*ir.Value) bool {
	return e.structure(op, "loop", nil, func(region *ir.Region, merge *ir.Block) yield {
		header := e.loopHeader(region, merge, in)
		e.MergeBlocks(op.Body(), header, header.Args()...)
		e.ConvertRegion(op.Region(1))
		e.InlineRegion(op.Region(1), region, merge)
		return yield{next: header}
	})
}

func lowerYield(e emitter, op *ir.Op, in []*ir.Value) bool {
	y, found := e.yields[op.Parent()]
	switch {
	case !found:
		return false
	case op.Is("scf.condition"):
		e.storeAll(y.results, in[1:])
		e.fork(in[0], op.Block().Next(), op.Block().Region().Last(), len(in)-1, in[1:]...)
	case y.counter != nil:
		e.storeAll(y.results, in)
		e.jump(y.next, append(ir.List(e.eval("IAdd", y.counter, y.step)), in...)...)
	case op.Parent().Is("spirv.mlir.loop"):
		e.jump(y.next, in...)
	default:
		e.storeAll(y.results, in)
		e.jump(y.next)
	}
	return e.Erase(op)
}
