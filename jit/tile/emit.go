package tile

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/ir"
)

// A tile has this many rows of this many vectors, which with their operands fill 16 registers.
const (
	tileRows    = 4
	tileVectors = 2
)

// cursor is where a stream has got to. Its pointer is nil if the operand is a scalar.
type cursor struct {
	*stream
	pointer *ir.Value
}

type emitter struct {
	*kernel
	b *ir.Builder
	// width and height are the size of the tile that is being written.
	width, height int64
}

func (k *kernel) emit(b *ir.Builder) {
	e := &emitter{kernel: k, b: b, width: 1, height: 1}
	start := ir.Each(k.streams, e.begin)
	others := slices.DeleteFunc(slices.Clone(k.parallel), func(loop int) bool { return loop == k.lanes || loop == k.rows })
	alongLanes := func(at []cursor, body func([]cursor)) {
		e.split(at, k.lanes, &e.width, ir.List(tileVectors*k.perVector, k.perVector, 1), body)
	}
	alongOthers := func(at []cursor, body func([]cursor)) {
		e.nest(at, others, nil, func(at []cursor, _ []*ir.Value) []*ir.Value {
			e.split(at, k.rows, &e.height, ir.List[int64](tileRows, 1), body)
			return nil
		})
	}
	if !slices.ContainsFunc(k.streams, func(s *stream) bool { return s.packs }) {
		alongOthers(start, func(at []cursor) { alongLanes(at, e.tile) })
		return
	}
	alongLanes(start, func(at []cursor) {
		var panels []*ir.Value
		for i, c := range at {
			if c.packs {
				var panel *ir.Value
				at[i], panel = e.pack(c)
				panels = append(panels, panel)
			}
		}
		alongOthers(at, e.tile)
		for _, panel := range panels {
			b.Do("memref.dealloc", panel)
		}
	})
}

func (e *emitter) begin(s *stream) cursor {
	t, b := s.value.Type(), e.b
	if !t.IsMemRef() {
		return cursor{stream: s}
	}
	offset := b.Op("memref.extract_strided_metadata", memref.MetadataTypes(t), ir.List(s.value)).Results()[1]
	address := arith.Binary(b, "arith.addi", b.Value("memref.extract_aligned_pointer_as_index", ir.Index, s.value),
		arith.Binary(b, "arith.muli", offset, arith.Index(b, s.size())))
	return cursor{s, e.moved(b.Value("llvm.inttoptr", llvm.Ptr(), b.Value("arith.index_cast", ir.I64, address)), s.first)}
}

func (e *emitter) moved(pointer *ir.Value, bytes int64) *ir.Value {
	if bytes == 0 {
		return pointer
	}
	return llvm.GEP(e.b, ir.I8, pointer, llvm.Index{Value: llvm.IntConstant(e.b, ir.I64, bytes)})
}

// advanced returns the cursors some iterations further along a loop.
func (e *emitter) advanced(at []cursor, loop int, by int64) []cursor {
	return ir.Each(at, func(c cursor) cursor { return cursor{c.stream, e.moved(c.pointer, c.steps[loop]*by)} })
}

type body func(at []cursor, sums []*ir.Value) []*ir.Value

// repeat runs inner count times, a stride apart along a loop. It carries sums, and the pointers that move.
func (e *emitter) repeat(at []cursor, loop int, count, stride int64, sums []*ir.Value, inner body) []*ir.Value {
	if count == 1 {
		return inner(slices.Clone(at), sums)
	}
	moving := func(at []cursor) (pointers []*ir.Value) {
		for _, c := range at {
			if c.steps[loop] != 0 {
				pointers = append(pointers, c.pointer)
			}
		}
		return pointers
	}
	b := e.b
	return scf.For(b, arith.Int(b, ir.I32, 0), arith.Int(b, ir.I32, count), arith.Int(b, ir.I32, 1), slices.Concat(sums, moving(at)),
		func(_ *ir.Value, carried []*ir.Value) []*ir.Value {
			here, pointers := slices.Clone(at), carried[len(sums):]
			for i, c := range here {
				if c.steps[loop] != 0 {
					here[i].pointer, pointers = pointers[0], pointers[1:]
				}
			}
			return slices.Concat(inner(slices.Clone(here), carried[:len(sums)]), moving(e.advanced(here, loop, stride)))
		}).Results()[:len(sums)]
}

func (e *emitter) nest(at []cursor, loops []int, sums []*ir.Value, inner body) []*ir.Value {
	if len(loops) == 0 {
		return inner(at, sums)
	}
	return e.repeat(at, loops[0], e.sizes[loops[0]], 1, sums, func(at []cursor, sums []*ir.Value) []*ir.Value {
		return e.nest(at, loops[1:], sums, inner)
	})
}

// split covers a loop with as many pieces of each size as fit, and tells inner the size through extent.
func (e *emitter) split(at []cursor, loop int, extent *int64, sizes []int64, inner func([]cursor)) {
	if loop == none {
		inner(at)
		return
	}
	done := int64(0)
	for _, *extent = range sizes {
		if count := (e.sizes[loop] - done) / *extent; count > 0 {
			e.repeat(e.advanced(at, loop, done), loop, count, *extent, nil, func(at []cursor, _ []*ir.Value) []*ir.Value {
				inner(at)
				return nil
			})
			done += count * *extent
		}
	}
}

func (e *emitter) wide(t *ir.Type) *ir.Type {
	if e.width == 1 {
		return t
	}
	return ir.Vector(ir.List(e.width), t)
}

func (e *emitter) spread(v *ir.Value) *ir.Value {
	if e.width == 1 {
		return v
	}
	return e.b.Value("vector.broadcast", e.wide(v.Type()), v)
}

// read returns a tile's worth of lanes from the place of a cursor.
func (e *emitter) read(c cursor, offset int64) *ir.Value {
	switch {
	case c.pointer == nil:
		return e.spread(c.value)
	case e.width > 1 && c.steps[e.lanes] == 0:
		return e.spread(e.b.Value("llvm.load", c.elem, e.moved(c.pointer, offset)))
	}
	return e.b.Value("llvm.load", e.wide(c.elem), e.moved(c.pointer, offset))
}

// pack copies all that a tile reads of a stream into a new buffer, in the order in which it is read.
func (e *emitter) pack(from cursor) (to cursor, panel *ir.Value) {
	loops := slices.DeleteFunc(slices.Concat(e.parallel, e.reduction), func(loop int) bool { return loop == e.lanes || from.steps[loop] == 0 })
	packed := &stream{elem: from.elem, steps: make([]int64, len(from.steps))}
	bytes := e.width * from.size()
	packed.steps[e.lanes] = from.size()
	for _, loop := range slices.Backward(loops) {
		packed.steps[loop], bytes = bytes, bytes*e.sizes[loop]
	}
	packed.value = memref.Alloc(e.b, ir.MemRef(ir.List(bytes/from.size()), from.elem, nil, nil), nil)
	to = e.begin(packed)
	e.nest(ir.List(from, to), loops, nil, func(at []cursor, _ []*ir.Value) []*ir.Value {
		if from.steps[e.lanes] == from.size() {
			e.b.Do("llvm.store", e.read(at[0], 0), at[1].pointer)
			return nil
		}
		for lane := range e.width {
			at := e.advanced(at, e.lanes, lane)
			e.b.Do("llvm.store", e.b.Value("llvm.load", from.elem, at[0].pointer), at[1].pointer)
		}
		return nil
	})
	return to, packed.value
}

func (e *emitter) rowOffset(c cursor, row int) int64 {
	if row == 0 {
		return 0
	}
	return int64(row) * c.steps[e.rows]
}

// tile computes one tile of the output, from its first term to its last.
func (e *emitter) tile(at []cursor) {
	out, sums := at[len(at)-1], make([]*ir.Value, e.height)
	for row := range sums {
		sums[row] = e.read(out, e.rowOffset(out, row))
	}
	sums = e.nest(at[:len(at)-1], e.reduction, sums, func(at []cursor, sums []*ir.Value) []*ir.Value {
		sums, args := slices.Clone(sums), make([]*ir.Value, len(at))
		for row := range sums {
			for i, c := range at {
				if row == 0 || c.steps[e.rows] != 0 {
					args[i] = e.read(c, e.rowOffset(c, row))
				}
			}
			sums[row] = e.apply(append(slices.Clip(args), sums[row]))
		}
		return sums
	})
	for row, sum := range sums {
		e.b.Do("llvm.store", sum, e.moved(out.pointer, e.rowOffset(out, row)))
	}
}

// apply copies the op's body, for as many lanes as the tile has.
func (e *emitter) apply(args []*ir.Value) *ir.Value {
	var m ir.Mapping
	block := e.op.Body()
	m.MapAll(block.Args(), args)
	for op := range block.Ops() {
		for _, v := range op.Operands() {
			if m.Value(v) == v {
				m.Map(v, e.spread(v))
			}
		}
		switch {
		case op.Has(ir.Terminator):
		case op.Has(ir.ConstantLike):
			m.Map(op.Result(), e.spread(e.b.Clone(op, nil).Result()))
		default:
			for _, v := range e.b.Clone(op, &m).Results() {
				v.SetType(e.wide(v.Type()))
			}
		}
	}
	return m.Value(block.Last().Operand(0))
}
