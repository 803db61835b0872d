// Package tile turns linalg ops on buffers into loops that suit the JIT: they
// step pointers, work on vectors along one dimension of the output, and keep a
// few rows of sums in registers. Each element is still summed in its own order.
package tile

import (
	"slices"
	"strings"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// All replaces the ops that it can, and leaves the rest to the plain lowering.
func All(rw *rewrite.Rewriter, root *ir.Op) {
	for op := range root.PostOrder() {
		if k := plan(op); k != nil {
			k.emit(rw.At(op))
			rw.Erase(op)
		}
	}
}

// none stands for no loop.
const none = -1

// stream is an operand as the loops walk it.
type stream struct {
	value *ir.Value
	elem  *ir.Type
	// first and steps are in bytes: the place of the first element, and how far each loop moves.
	first int64
	steps []int64
	// packs is set if each tile's part is first copied together.
	packs bool
}

// kernel is a structured op with static sizes and one output, which is the last stream.
type kernel struct {
	op                  *ir.Op
	streams             []*stream
	sizes               []int64
	parallel, reduction []int
	// lanes is the loop along which vectors lie, and rows the one that is unrolled.
	lanes, rows int
	// perVector is how many elements fill 128 bits.
	perVector int64
}

// vectorOps are those that WebAssembly has for vectors.
const vectorOps = `arith.constant arith.addf arith.subf arith.mulf arith.divf arith.negf arith.maximumf arith.minimumf math.absf math.sqrt
	arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori arith.maxsi arith.minsi arith.maxui arith.minui linalg.yield`

func plan(op *ir.Op) *kernel {
	if !linalg.IsStructured(op) || len(op.Results()) > 0 || len(op.Body().Last().Operands()) != 1 {
		return nil
	}
	nest := linalg.NestOf(op)
	k := &kernel{op: op, sizes: nest.StaticRanges(op), lanes: none, rows: none}
	if len(op.Body().Args()) != len(op.Operands()) || slices.ContainsFunc(k.sizes, func(n int64) bool { return n <= 0 }) {
		return nil
	}
	for inner := range op.Children() {
		if !inner.Has(ir.Terminator) && (inner.Is("linalg.index") || len(inner.Regions()) > 0 || inner.MayHave(ir.AnyEffect)) {
			return nil
		}
	}
	for i, v := range op.Operands() {
		s := streamOf(v, nest.Maps[i])
		if s == nil {
			return nil
		}
		k.streams = append(k.streams, s)
	}
	out := nest.Maps[len(nest.Maps)-1]
	for loop, reduces := range nest.Reduces {
		switch {
		case k.sizes[loop] == 1:
		case reduces == out.UsesDim(loop) || !out.IsProjectedPermutationOrZero():
			return nil
		case reduces:
			k.reduction = append(k.reduction, loop)
		default:
			k.parallel = append(k.parallel, loop)
		}
	}
	k.chooseTile()
	return k
}

// streamOf returns nil unless the operand's place is a linear function of the loops, in whole bytes.
func streamOf(v *ir.Value, m *affine.Map) *stream {
	t := v.Type()
	s := &stream{value: v, elem: t.Elem(), steps: make([]int64, m.Dims)}
	if !t.IsShaped() {
		return s
	}
	if !t.IsMemRef() || t.MemorySpace() != nil || !slices.Contains([]int{8, 16, 32, 64}, s.elem.Width()) || !s.elem.IsSignless() && !s.elem.IsFloat() ||
		m.Symbols > 0 || strings.Contains(m.String(), "mod") || strings.Contains(m.String(), "div") {
		return nil
	}
	strides, _, strided := t.Strides()
	if !strided || ir.CountDynamic(strides) > 0 {
		return nil
	}
	point := make([]int64, m.Dims)
	place := func() (bytes int64) {
		indices, _ := m.Eval(point)
		for i, index := range indices {
			bytes += index * strides[i] * s.size()
		}
		return bytes
	}
	s.first = place()
	for loop := range point {
		point[loop] = 1
		s.steps[loop] = place() - s.first
		point[loop] = 0
	}
	return s
}

func (s *stream) size() int64 { return int64(s.elem.Width() / 8) }

func (k *kernel) output() *stream { return k.streams[len(k.streams)-1] }

// leastReuse is how often each element must be read for packing to pay.
const leastReuse = 8

func (k *kernel) chooseTile() {
	out := k.output()
	k.perVector = 16 / out.size()
	at := slices.IndexFunc(k.parallel, func(loop int) bool { return out.steps[loop] == out.size() && k.sizes[loop] >= k.perVector })
	if at >= 0 && k.hasVectorBody() {
		k.lanes = k.parallel[at]
	}
	for _, s := range k.streams[:len(k.streams)-1] {
		if k.lanes == none || s.steps[k.lanes] == 0 {
			continue
		}
		reuse := int64(1)
		for _, loop := range k.parallel {
			if s.steps[loop] == 0 {
				reuse *= k.sizes[loop]
			}
		}
		if s.packs = k.reduction != nil && reuse >= leastReuse; !s.packs && s.steps[k.lanes] != s.size() {
			k.lanes = none
		}
	}
	for _, s := range k.streams {
		s.packs = s.packs && k.lanes != none
	}
	for _, loop := range k.parallel {
		if loop != k.lanes && k.reduction != nil {
			k.rows = loop
		}
	}
}

func (k *kernel) hasVectorBody() bool {
	t := k.output().elem
	for inner := range k.op.Children() {
		if !rewrite.Selects(vectorOps, inner.Def) || slices.ContainsFunc(inner.Operands(), func(v *ir.Value) bool { return v.Type() != t }) {
			return false
		}
	}
	return t.Width() >= 32 && !slices.ContainsFunc(k.streams, func(s *stream) bool { return s.elem != t })
}
