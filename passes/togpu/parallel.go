package togpu

import (
	"slices"

	maps "mlirplay/core/affine"
	"mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// ParallelLoops is convert-parallel-loops-to-gpu. A nest that it cannot launch stays as it is.
var ParallelLoops = passes.Def{Name: "convert-parallel-loops-to-gpu", Fragile: true, Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	var nests []*ir.Op
	for op := range root.PreOrder() {
		if op.Is("scf.parallel") && op.Attr("mapping") != nil && len(op.Results()) == 0 && op.Inside("scf.parallel") == nil {
			nests = append(nests, op)
		}
	}
	for _, loop := range nests {
		one := arith.Index(rw.At(loop), 1)
		l := launcher{Rewriter: rw, root: loop, launch: newLaunch(rw, one)}
		if l.launch.SetAttr("SCFToGPU_visited", ir.Unit); l.spread(loop) {
			rw.Erase(loop)
			continue
		}
		for loop.Prev() != one.Op() {
			rw.Erase(loop.Prev())
		}
		rw.Erase(one.Op())
	}
	return nil
}}

// launcher copies a nest of parallel loops into a launch. Its methods report whether they could.
type launcher struct {
	*rewrite.Rewriter
	root, launch *ir.Op
	copies       ir.Mapping
	taken        [sequential]bool
	// nested counts the loops and guards that have been built.
	nested int
}

func (l *launcher) spread(loop *ir.Op) bool {
	mapping, ivs := loop.Attr("mapping").Elems(), loop.Body().Args()
	if len(mapping) != len(ivs) || len(loop.Results()) > 1 {
		return false
	}
	resume, before, taken := l.Point, l.nested, l.taken
	for i, entry := range mapping {
		if !entry.Is("gpu.loop_dim_map") || !l.dimension(entry, ivs[i], loop.Group("lowerBound")[i], loop.Group("upperBound")[i], loop.Group("step")[i]) {
			return false
		}
	}
	for _, attr := range loop.Discardable().Entries() {
		if attr.Name != "mapping" {
			l.launch.SetAttr(attr.Name, attr.Value)
		}
	}
	for op := range loop.Children() {
		switch others := l.taken; {
		case op.Is("scf.parallel"):
			if !l.spread(op) || others != l.taken && sharesMemory(loop, op) {
				return false
			}
		case op != loop.Body().Last():
			l.Clone(op, &l.copies)
		case len(loop.Results()) == 1:
			// A reduction is over all the threads of a block, and nothing else.
			if l.nested != before || [3]bool(taken[:]) != [3]bool(l.taken[:]) || slices.Contains(taken[3:], true) || !l.reduce(loop) {
				return false
			}
		}
	}
	l.Point = resume
	return true
}

// dimension builds the value of one induction variable.
func (l *launcher) dimension(entry *ir.Attr, iv, lower, upper, step *ir.Value) bool {
	b, processor := &l.Builder, int(entry.Elems()[0].Int64())
	if processor == sequential {
		loop := scf.For(b, l.copies.Value(lower), l.copies.Value(upper), l.copies.Value(step), nil, func(*ir.Value, []*ir.Value) []*ir.Value { return nil })
		l.copies.Map(iv, loop.Body().Arg(0))
		l.enter(loop)
		return true
	}
	if l.taken[processor] || !l.isFixed(lower) || !l.isFixed(step) {
		return false
	}
	d, s0, s1 := maps.Dim(0), maps.Symbol(0), maps.Symbol(1)
	position := entry.Elems()[1].Map().Compose(maps.NewMap(1, 2, maps.Add(maps.Mul(d, s0), s1)))
	index := affine.Apply(b, position, l.launch.Body().Arg(processor), l.outside(step), l.outside(lower))
	l.copies.Map(iv, index)
	l.taken[processor] = true
	most := upper
	l.Within(ir.Before(l.launch), func() {
		if !l.isFixed(upper) {
			most = l.ceiling(upper)
		}
		if most != nil {
			count := entry.Elems()[2].Map().Compose(maps.NewMap(1, 2, maps.CeilDiv(maps.Sub(d, s0), s1)))
			l.SetOperand(l.launch, processor, affine.Apply(b, count, l.outside(most), l.outside(lower), l.outside(step)))
		}
	})
	if most != nil && most != upper {
		l.enter(scf.If(b, nil, arith.Compare(b, "slt", index, l.copies.Value(upper)), func() []*ir.Value { return nil }, nil))
	}
	return most != nil
}

func (l *launcher) enter(op *ir.Op) {
	l.Point = ir.StartOf(op.Body())
	l.nested++
}

func (l *launcher) isFixed(v *ir.Value) bool {
	return v.From("arith.constant") != nil || !l.root.Contains(v.Block().Parent())
}

// outside returns a fixed value in a form that does not depend on the nest.
func (l *launcher) outside(v *ir.Value) *ir.Value {
	if l.root.Contains(v.Block().Parent()) {
		return arith.Constant(&l.Builder, v.Constant())
	}
	return v
}

// ceiling returns a constant that v cannot exceed, or nil.
func (l *launcher) ceiling(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case op.Is("arith.constant"):
		return v
	case op.Is("affine.min"):
		for i := range affine.MapOf(op).Map.Results {
			if n, ok := affine.MapOf(op).Result(i).Constant(); ok {
				return arith.Index(&l.Builder, n)
			}
		}
	case op.Is("arith.minsi"):
		if most := l.ceiling(op.Operand(0)); most != nil {
			return most
		}
		return l.ceiling(op.Operand(1))
	case op.Is("arith.muli"):
		if x, y := l.ceiling(op.Operand(0)), l.ceiling(op.Operand(1)); x != nil && y != nil && min(x.Constant().Int64(), y.Constant().Int64()) >= 0 {
			return arith.Index(&l.Builder, x.Constant().Int64()*y.Constant().Int64())
		}
	}
	return nil
}

// reduce builds the gpu.all_reduce for a loop's result.
func (l *launcher) reduce(loop *ir.Op) bool {
	reduce, t, init := loop.Body().Last(), loop.Type(), loop.Group("initVals")[0]
	if !t.IsFloat() && !t.IsSignless() || len(captured(reduce)) > 0 {
		return false
	}
	all := l.Value("gpu.all_reduce", t, l.copies.Value(reduce.Operand(0)))
	l.CloneRegion(reduce.Region(0), all.Op().Region(0), nil, nil)
	yield, after := all.Op().Body().Last(), l.Point
	l.ReplaceOp(yield, l.At(yield).Do("gpu.yield", yield.Operands()...))
	l.Point = after
	if combiner := reduce.Body(); !isNeutral(init, combiner) {
		var m ir.Mapping
		m.MapAll(combiner.Args(), ir.List(l.copies.Value(init), all))
		for op := combiner.First(); op != combiner.Last(); op = op.Next() {
			l.Clone(op, &m)
		}
		all = m.Value(combiner.Last().Operand(0))
	}
	l.copies.Map(loop.Result(), all)
	return true
}

func isNeutral(init *ir.Value, combiner *ir.Block) bool {
	op := combiner.First()
	return op.Next() == combiner.Last() && init.Constant() != nil && init.Constant() == arith.Identity(op.Name()[len(ir.DialectOf(op.Name()))+1:], init.Type())
}

// sharesMemory reports whether the ops around an inner loop, which each of its
// processors would repeat in no order, write what is read or use what it writes.
func sharesMemory(loop, inner *ir.Op) bool {
	around, within := map[*ir.Value]ir.EffectKind{}, map[*ir.Value]ir.EffectKind{}
	for op := range loop.PreOrder() {
		uses := around
		if inner.Contains(op) {
			uses = within
		}
		if len(op.Regions()) > 0 {
			continue
		}
		for effect := range op.Effects() {
			if effect.On != nil {
				uses[iface.Viewed(effect.On)] |= effect.Kind & (ir.Read | ir.Write)
			} else if effect.Kind&ir.Write != 0 && !inner.Contains(op) {
				return true
			}
		}
	}
	for buffer, kinds := range around {
		if kinds != 0 && within[buffer]&ir.Write != 0 || kinds&ir.Write != 0 && (kinds|within[buffer])&ir.Read != 0 {
			return true
		}
	}
	return false
}
