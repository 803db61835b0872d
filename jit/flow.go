package jit

import (
	"cmp"
	"slices"

	"mlirplay/core/dialect/cf"
	"mlirplay/core/ir"
)

// scope is a block or a loop of WebAssembly's, which holds the blocks from start up to end.
type scope struct {
	start, end int
	isLoop     bool
}

// flow turns branches into the nested scopes that WebAssembly has.
type flow struct {
	place map[*ir.Block]int
	open  []scope
	at    int
}

// arrange orders the blocks so that each loop's are together, and every other
// branch goes forward. It returns them with the scopes that open in front of each.
func (fl *flow) arrange(region *ir.Region) (blocks []*ir.Block, opening [][]scope) {
	blocks, fl.place = region.ReversePostOrder(), map[*ir.Block]int{}
	for i, block := range blocks {
		fl.place[block] = i
	}
	// A path lists the headers of the loops around a block, and then the block.
	around, paths := fl.headers(blocks), map[*ir.Block][]int{}
	for i, block := range blocks {
		paths[block] = append(slices.Clip(paths[around[block]]), i)
	}
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return slices.Compare(paths[a], paths[b]) })
	ends := map[*ir.Block]int{}
	for i, block := range blocks {
		fl.place[block] = i
		for header := block; header != nil; header = around[header] {
			ends[header] = i + 1
		}
	}
	opening = make([][]scope, len(blocks))
	earliest := make([]int, len(blocks)+1) // the first start of the scopes that end at each place
	for i := range earliest {
		earliest[i] = i
	}
	for i, block := range blocks {
		sources := fl.sources(block)
		if len(sources) > 0 && slices.Max(sources) >= i {
			opening[i], earliest[ends[block]] = append(opening[i], scope{i, ends[block], true}), min(earliest[ends[block]], i)
		}
		if i == 0 {
			continue
		}
		start := i
		for start > slices.Min(sources) {
			start = min(start-1, earliest[start])
		}
		opening[start], earliest[i] = append(opening[start], scope{start: start, end: i}), min(earliest[i], start)
	}
	for _, scopes := range opening {
		slices.SortStableFunc(scopes, func(a, b scope) int { return cmp.Compare(b.end, a.end) })
	}
	return blocks, opening
}

// sources returns the places of the blocks that can run and that branch to block.
func (fl *flow) sources(block *ir.Block) (places []int) {
	for _, branch := range block.Branches() {
		if place, reachable := fl.place[branch.Block()]; reachable {
			places = append(places, place)
		}
	}
	return places
}

// headers gives each block the header of the innermost loop around it, but for one that it heads itself.
func (fl *flow) headers(blocks []*ir.Block) map[*ir.Block]*ir.Block {
	around := map[*ir.Block]*ir.Block{}
	for i, header := range slices.Backward(blocks) {
		for work := slices.DeleteFunc(fl.sources(header), func(place int) bool { return place < i }); len(work) > 0; work = work[1:] {
			block := blocks[work[0]]
			for around[block] != nil {
				block = around[block]
			}
			switch {
			case block == header:
			case fl.place[block] < i:
				panic(unsupported("a loop with two entries"))
			default:
				around[block], work = header, append(work, fl.sources(block)...)
			}
		}
	}
	return around
}

func (f *function) blocks(region *ir.Region) {
	blocks, opening := f.arrange(region)
	for _, block := range blocks[1:] {
		for _, arg := range block.Args() {
			f.values[arg] = f.lasting(arg.Type())
		}
	}
	for i, block := range blocks {
		for _, s := range opening[i] {
			if f.open = append(f.open, s); s.isLoop {
				f.emit(opLoop, noResult)
			} else {
				f.emit(opBlock, noResult)
			}
		}
		f.at = i
		clear(f.taken)
		for op := range block.Ops() {
			f.compile(op)
		}
		for len(f.open) > 0 && f.open[len(f.open)-1].end == i+1 {
			f.open = f.open[:len(f.open)-1]
			f.emit(opEnd)
		}
	}
	f.emit(opUnreachable)
}

// jump takes edge i of a branch, from within depth conditionals.
func (f *function) jump(op *ir.Op, i, depth int) {
	block := op.Successors()[i]
	target := f.place[block]
	if target <= f.at {
		f.spendStep()
	}
	f.assign(f.all(block.Args()), f.all(op.SuccessorOperands(i)))
	if target == f.at+1 && depth == 0 {
		return
	}
	for n, s := range slices.Backward(f.open) {
		if s.isLoop && s.start == target || !s.isLoop && s.end == target {
			f.with(opBr, len(f.open)-1-n+depth)
			return
		}
	}
	panic("a branch has no scope")
}

func (f *function) all(values []*ir.Value) (slots []slot) {
	for _, v := range values {
		slots = append(slots, f.values[v]...)
	}
	return slots
}

func (f *function) branch(op *ir.Op) {
	jumpIf := func(i int) {
		f.emit(opIf, noResult)
		f.jump(op, i, 1)
		f.emit(opEnd)
	}
	switch op.Name() {
	case "llvm.cond_br":
		f.push(f.operand(op, 0))
		f.emit(opI32IsZero)
		jumpIf(1)
	case "llvm.switch":
		for i, value := range cf.CaseValues(op) {
			flag := f.operand(op, 0)
			f.push(f.compute("icmp", "eq", ir.I1, flag, number(flag.t, value)))
			jumpIf(i + 1)
		}
	case "llvm.br":
	default:
		panic(unsupported("'%s'", op.Name()))
	}
	f.jump(op, 0, 0)
}

// spendStep counts an iteration or a call. It works on a local and calls nothing, so it costs a loop next to no time.
func (f *function) spendStep() {
	f.with(opLocalGet, f.fuel)
	f.integer(i64, 1)
	f.arithmetic(i64, "sub")
	f.with(opLocalTee, f.fuel)
	f.emit(opI64IsZero)
	f.stopIf(outOfSteps)
}

// stopIf ends the run for a reason if the flag on the stack is set.
func (f *function) stopIf(reason int) {
	f.emit(opIf, noResult)
	f.mark(reason)
	f.emit(opUnreachable, opEnd)
}

// mark says where the run is, or why it stops.
func (f *function) mark(site int) {
	f.integer(i32, int64(site))
	f.with(opGlobalSet, siteGlobal)
}
