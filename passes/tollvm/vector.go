package tollvm

import (
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/llvmconv"
	"mlirplay/passes/vectorlower"
)

// Vector is convert-vector-to-llvm. It first breaks ops down to single rows.
var Vector = passes.Def{Name: "convert-vector-to-llvm", Fragile: true, New: func() passes.Pass { return &vectorLowering{} }}

type vectorLowering struct {
	vectorlower.Settings
	reassociate, alignWhole bool
}

func (l *vectorLowering) Options(o *passes.Options) {
	o.Bool(&l.NarrowLanes, "force-32bit-vector-indices", true)
	o.Bool(&l.reassociate, "reassociate-fp-reductions", false)
	o.Bool(&l.alignWhole, "use-vector-alignment", false)
	o.Enum(&l.Contract, "vector-contract-lowering", "dot", "dot llvmintr outerproduct parallelarith")
	o.Enum(&l.Transpose, "vector-transpose-lowering", "eltwise", "eltwise llvmintr shuffle1d shuffle16x16")
}

func (l *vectorLowering) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(l.Patterns()...), Local: true})
	c := llvmconv.New(root, 64)
	conversion := c.Conversion(c.Patterns(l.rules()...)...)
	conversion.Legal += " arith memref"
	return rw.Convert(root, conversion)
}

func (l *vectorLowering) rules() []rule {
	oneRow := append(llvmconv.OneToOne("vector", "llvm.", "bitcast fma:intr.fmuladd"), []rule{
		{Root: "vector.create_mask vector.step", Lower: l.lowerScalableLanes},
		{Root: "vector.deinterleave", Lower: lowerDeinterleave},
		{Root: "vector.from_elements", Lower: lowerFromElements},
		{Root: "vector.interleave", Lower: lowerInterleave},
		{Root: "vector.load vector.store vector.maskedload vector.maskedstore vector.gather vector.scatter vector.expandload vector.compressstore", Lower: l.lowerAccess},
		{Root: "vector.to_elements", Lower: lowerToElements},
	}...)
	hasRows := func(v *ir.Value) bool { return v.Type().IsVector() && v.Type().Rank() > 1 }
	return append(unless(oneRow, hasRows, noRows), append(llvmconv.OneToOne("vector", "llvm.intr.", "vscale scalable.extract:vector.extract"), []rule{
		{Root: "vector.broadcast", Lower: lowerSplat},
		{Root: "vector.extract", Lower: lowerVectorExtract},
		{Root: "vector.insert", Lower: lowerVectorInsert},
		{Root: "vector.mask", Lower: lowerMaskedReduction},
		{Root: "vector.print", Lower: lowerPrint},
		{Root: "vector.reduction", Lower: l.lowerReduction},
		{Root: "vector.scalable.insert", Lower: func(e emitter, op *ir.Op, in operands) bool {
			return e.Rename(op, "llvm.intr.vector.insert", ir.List(in.At(1), in.At(0)))
		}},
		{Root: "vector.shuffle", Lower: lowerShuffle},
		{Root: "vector.type_cast", Lower: lowerTypeCast},
	}...)...)
}

func getLane(e emitter, row, lane *ir.Value) *ir.Value {
	return e.Value("llvm.extractelement", row.Type().Elem(), row, lane)
}

func setLane(e emitter, row, value, lane *ir.Value) *ir.Value {
	return e.Value("llvm.insertelement", row.Type(), row, value, lane)
}

// placeOf splits the position of an extract or insert into the row, and the lane if there is one.
func placeOf(op *ir.Op, whole *ir.Type, values []*ir.Value) (row []int64, lane []iface.Mixed, ok bool) {
	position := iface.Merge(op.Attr("static_position").Ints(), values)
	if whole.Rank() == 0 {
		return nil, vector.At(0), true
	}
	split := min(len(position), whole.Rank()-1)
	row = iface.Numbers(position[:split])
	return row, position[split:], !slices.ContainsFunc(row, func(at int64) bool { return at < 0 })
}

const unknownRow = "LLVM cannot select a row of a vector at run time"

func laneValue(e emitter, lane iface.Mixed) *ir.Value {
	if lane.Value != nil {
		return lane.Value
	}
	return e.Int(ir.I64, lane.Number)
}

func rowAt(e emitter, whole *ir.Value, row []int64) *ir.Value {
	if len(row) == 0 {
		return whole
	}
	return e.Extract(whole, row...)
}

func lowerVectorExtract(e emitter, op *ir.Op, in operands) bool {
	row, lane, ok := placeOf(op, op.Operand(0).Type(), in.All()[1:])
	if !ok {
		return e.Decline(unknownRow)
	}
	result := rowAt(e, in.At(0), row)
	if len(lane) > 0 {
		result = getLane(e, result, laneValue(e, lane[0]))
	}
	return e.Replace(op, result)
}

func lowerVectorInsert(e emitter, op *ir.Op, in operands) bool {
	row, lane, ok := placeOf(op, op.Type(), in.All()[2:])
	if !ok {
		return e.Decline(unknownRow)
	}
	result := in.At(0)
	if len(lane) > 0 {
		result = setLane(e, rowAt(e, in.At(1), row), result, laneValue(e, lane[0]))
	}
	if len(row) > 0 {
		result = e.Put(in.At(1), result, row...)
	}
	return e.Replace(op, result)
}

// laneCount returns the length of a vector that a rule builds lane by lane, or refuses a huge one.
func laneCount(op *ir.Op, row *ir.Type) (count int64) {
	for range rewrite.Unrolled(op, row.Shape()) {
		count++
	}
	return count
}

func lowerSplat(e emitter, op *ir.Op, in operands) bool {
	t, rank := e.Type(op.Type()), op.Type().Rank()
	if t == nil || op.Operand(0).Type().IsVector() {
		return e.Decline("only a scalar can be broadcast, to a fixed number of rows")
	}
	result := e.Poison(t)
	empty := result
	if rank > 1 {
		empty = e.Poison(e.Type(vector.Inner(op.Type(), rank-1)))
	}
	row := setLane(e, empty, in.At(0), e.Int(ir.I32, 0))
	first := make([]int64, laneCount(op, row.Type()))
	switch {
	case rank <= 1 && len(first) == 1 && t.Scalable() == 0:
		return e.Replace(op, row)
	case rank == 1:
		return e.Replace(op, llvm.ShuffleVector(&e.Builder, row, empty, first))
	}
	row = llvm.ShuffleVector(&e.Builder, row, row, first)
	for position := range rewrite.Unrolled(op, op.Type().Shape()[:rank-1]) {
		result = e.Put(result, row, position...)
	}
	return e.Replace(op, result)
}

func lowerShuffle(e emitter, op *ir.Op, in operands) bool {
	first, mask := op.Operand(0).Type(), op.Attr("mask").Ints()
	if first.Rank() <= 1 && first == op.Operand(1).Type() {
		return e.Replace(op, llvm.ShuffleVector(&e.Builder, in.At(0), in.At(1), mask))
	}
	result := e.Poison(e.Type(op.Type()))
	for i, at := range mask {
		source := in.At(0)
		if split := first.Shape()[0]; at >= split {
			source, at = in.At(1), at-split
		}
		if first.Rank() == 1 {
			result = setLane(e, result, getLane(e, source, e.Index(at)), e.Index(int64(i)))
		} else if at != vector.Poison {
			result = e.Put(result, e.Extract(source, at), int64(i))
		}
	}
	return e.Replace(op, result)
}

func lowerInterleave(e emitter, op *ir.Op, in operands) bool {
	if op.Type().Scalable() != 0 {
		return e.Rename(op, "llvm.intr.vector.interleave2", in.All())
	}
	return e.Replace(op, llvm.ShuffleVector(&e.Builder, in.At(0), in.At(1), vector.InterleaveMask(laneCount(op, in.At(0).Type()))))
}

func lowerDeinterleave(e emitter, op *ir.Op, in operands) bool {
	t := e.Type(op.Type())
	if t.Scalable() != 0 {
		return e.Replace(op, e.Members(e.Value("llvm.intr.vector.deinterleave2", llvm.Struct(t, t), in.At(0)), 2)...)
	}
	unused := e.Poison(in.At(0).Type())
	return e.Replace(op, ir.Each(ir.List[int64](0, 1), func(first int64) *ir.Value {
		mask := make([]int64, laneCount(op, t))
		for i := range mask {
			mask[i] = first + 2*int64(i)
		}
		return llvm.ShuffleVector(&e.Builder, in.At(0), unused, mask)
	})...)
}

func lowerFromElements(e emitter, op *ir.Op, in operands) bool {
	result := e.Poison(e.Type(op.Type()))
	for i, v := range in.All() {
		result = setLane(e, result, v, e.Int(ir.I64, int64(i)))
	}
	return e.Replace(op, result)
}

func lowerToElements(e emitter, op *ir.Op, in operands) bool {
	elements := make([]*ir.Value, len(op.Results()))
	for i, result := range op.Results() {
		if result.IsUsed() {
			elements[i] = getLane(e, in.At(0), e.Int(e.IndexType, int64(i)))
		}
	}
	return e.Replace(op, elements...)
}

// lowerScalableLanes numbers the lanes of a vector whose length no constant can state.
func (l *vectorLowering) lowerScalableLanes(e emitter, op *ir.Op, _ operands) bool {
	switch t := op.Type(); {
	case t.Scalable() == 0:
		return false
	case op.Is("vector.step"):
		return e.Replace(op, e.Value("llvm.intr.stepvector", e.Type(t)))
	default:
		return e.Replace(op, vectorlower.Below(&e.Builder, e.Value("llvm.intr.stepvector", t.WithElem(l.LaneType())), op.Operand(0)))
	}
}
