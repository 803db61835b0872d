package togpu

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes/formula"
)

// Expansions rewrite the ops that a device has no instruction for.
var Expansions = []rewrite.Pattern{
	rewrite.On("gpu.func", "ExpandAllReduce", expandReductions),
	rewrite.On("gpu.global_id", "ExpandGlobalId", func(rw *rewrite.Rewriter, op *ir.Op) bool {
		read := func(name string) *ir.Value { return gpu.IndexOp(&rw.Builder, name, gpu.Dimension(op)) }
		first := rw.Value("index.mul", ir.Index, read("gpu.block_id"), read("gpu.block_dim"))
		return rw.ReplaceNew(op, "index.add", ir.List(read("gpu.thread_id"), first))
	}),
	rewrite.On("gpu.shuffle", "ShuffleHalves", shuffleHalves),
}

func shuffle(b *ir.Builder, mode string, v, offset, width *ir.Value) []*ir.Value {
	return b.Op("gpu.shuffle", ir.List(v.Type(), ir.I1), ir.List(v, offset, width), ir.With("mode", ir.EnumAttr("gpu.shuffle_mode", mode))).Results()
}

func shuffleHalves(rw *rewrite.Rewriter, op *ir.Op) bool {
	b, v, t := &rw.Builder, op.Operand(0), op.Operand(0).Type()
	if t != ir.I64 && t != ir.F64 {
		return false
	}
	if t == ir.F64 {
		v = b.Value("arith.bitcast", ir.I64, v)
	}
	s := formula.Over(b, ir.I64, ir.List(v))
	halves := ir.List(s.Eval("trunci:i32(x)"), s.Eval("trunci:i32(shrui(x, half = 32))"))
	low, high := shuffle(b, op.Enum("mode"), halves[0], op.Operand(1), op.Operand(2)), shuffle(b, op.Enum("mode"), halves[1], op.Operand(1), op.Operand(2))
	s.Set("y", low[0])
	s.Set("z", high[0])
	if v = s.Eval("low = extui:i64(y) ori(shli(extui:i64(z), half), low)"); t == ir.F64 {
		v = b.Value("arith.bitcast", t, v)
	}
	return rw.Replace(op, v, arith.Binary(b, "arith.andi", low[1], high[1]))
}

const warpSize = 32

func expandReductions(rw *rewrite.Rewriter, function *ir.Op) bool {
	var found []reduction
	for op := range function.PreOrder() {
		if op.Is("gpu.all_reduce") {
			found = append(found, reduction{rw, op, op.Block() != function.Body()})
		}
	}
	if found == nil || slices.ContainsFunc(found, func(r reduction) bool { return r.op.Attr("uniform") == nil }) {
		return false
	}
	for _, r := range found {
		r.expand(function)
	}
	return true
}

// reduction combines a value within each warp, and then the warps' results in the first of them.
type reduction struct {
	*rewrite.Rewriter
	op *ir.Op
	// mayRepeat is set if the op may be in a loop.
	mayRepeat bool
}

func (r reduction) expand(function *ir.Op) {
	b, v := r.At(r.op), r.op.Operand(0)
	s := formula.Over(b, ir.I32, ir.List(v))
	s.Int = ir.I32
	for i, name := range [...]string{"nx", "ny", "nz", "x", "y", "z"} {
		s.Set(name, b.Value("arith.index_cast", ir.I32, gpu.IndexOp(b, [...]string{"gpu.block_dim", "gpu.thread_id"}[i/3], i%3)))
	}
	leads := s.Eval(`row = muli(addi(muli(z, ny), y), nx) plane = muli(nx, ny) id = addi(row, x) all = muli(plane, nz)
		lane = andi(id, 31) eq(lane, 0)`)
	part := r.inWarp(s.Eval("subi(all, subi(id, lane))"), v)

	workgroup, private := gpu.Attributions(function)
	buffer := function.Body().InsertArg(len(function.Body().Args())-len(private), ir.MemRef(ir.List[int64](warpSize), v.Type(), nil, gpu.AddressSpace("workgroup")), r.op.Loc)
	r.SetAttr(function, gpu.WorkgroupCount, ir.Integer(ir.I64, int64(len(workgroup)+1)))
	asIndex := func(text string) *ir.Value { return b.Value("arith.index_cast", ir.Index, s.Eval(text)) }
	r.when(leads, func() { memref.Store(b, part, buffer, asIndex("divsi(id, 32)")) })
	b.Do("gpu.barrier")
	warps := s.Eval("warps = divsi(addi(all, 31), 32)")
	isNeeded, zero := s.Eval("slt(id, warps)"), arith.Index(b, 0)
	r.when(isNeeded, func() { memref.Store(b, r.inWarp(warps, memref.Load(b, buffer, asIndex("id"))), buffer, zero) })
	b.Do("gpu.barrier")
	if v = memref.Load(b, buffer, zero); r.mayRepeat {
		b.Do("gpu.barrier") // the next round overwrites the buffer
	}
	r.Replace(r.op, v)
}

func (r reduction) inWarp(width, v *ir.Value) *ir.Value {
	b := &r.Builder
	full := arith.Int(b, ir.I32, warpSize)
	butterfly := func(width *ir.Value) func() []*ir.Value {
		return func() []*ir.Value {
			total := v
			for step := int64(1); step < warpSize; step *= 2 {
				other := shuffle(b, "xor", total, arith.Int(b, ir.I32, step), width)
				if width == full {
					total = r.combine(total, other[0])
				} else {
					total = r.choose(other[1], func() []*ir.Value { return ir.List(r.combine(total, other[0])) }, func() []*ir.Value { return ir.List(total) })[0]
				}
			}
			return ir.List(total)
		}
	}
	return r.choose(arith.Compare(b, "slt", width, full), butterfly(width), butterfly(full))[0]
}

func (r reduction) jump(to *ir.Block, args ...*ir.Value) {
	r.Build(&ir.State{Def: ir.MustOp("cf.br"), Operands: args, Successors: ir.List(to)})
}

func (r reduction) combine(x, y *ir.Value) *ir.Value {
	if r.op.Region(0).IsEmpty() {
		kind := r.op.Enum("op")
		if len(kind) <= len("add") && x.Type().IsFloat() {
			kind += "f"
		} else if len(kind) <= len("add") {
			kind += "i"
		}
		return arith.Binary(&r.Builder, "arith."+kind, x, y)
	}
	head := r.Block
	rest := r.SplitBlock(r.Point)
	r.CloneRegion(r.op.Region(0), head.Region(), rest, nil)
	for block := head.Next(); block != rest; block = block.Next() {
		if last := block.Last(); last.Is("gpu.yield") {
			r.Point = ir.Before(last)
			r.jump(rest, last.Operands()...)
			r.Erase(last)
		}
	}
	body := head.Next()
	for i, v := range ir.List(x, y) {
		r.ReplaceUses(body.Arg(i), v)
	}
	body.EraseArgs(func(*ir.Value) bool { return true })
	r.Point = ir.EndOf(head)
	r.jump(body)
	r.Point = ir.StartOf(rest)
	return rest.AddArg(x.Type(), r.op.Loc)
}

// choose builds two ways that meet again, and returns the values that they bring.
func (r reduction) choose(condition *ir.Value, ways ...func() []*ir.Value) []*ir.Value {
	head := r.Block
	rest := r.SplitBlock(r.Point)
	blocks := ir.List(r.NewBlock(head.Region(), rest), r.NewBlock(head.Region(), rest))
	r.Point = ir.EndOf(head)
	r.Build(&ir.State{Def: ir.MustOp("cf.cond_br"), Operands: ir.List(condition), Segments: []int64{1, 0, 0}, Successors: blocks})
	var brought []*ir.Value
	for i, way := range ways {
		r.Point = ir.EndOf(blocks[i])
		brought = way()
		r.jump(rest, brought...)
	}
	r.Point = ir.StartOf(rest)
	return ir.Each(brought, func(v *ir.Value) *ir.Value { return rest.AddArg(v.Type(), r.op.Loc) })
}

func (r reduction) when(condition *ir.Value, build func()) {
	r.choose(condition, func() []*ir.Value { build(); return nil }, func() []*ir.Value { return nil })
}
