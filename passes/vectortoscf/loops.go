package vectortoscf

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// slot is where a vector, or a part of one, lies on the stack. LLVM can select
// a row at run time only there.
type slot struct {
	buffer  *ir.Value
	indices []*ir.Value
}

// slotOf returns the slot of a memref.load or memref.store.
func slotOf(op *ir.Op) slot { return slot{op.Input("memref"), op.Group("indices")} }

func (s slot) load(b *ir.Builder) *ir.Value { return memref.Load(b, s.buffer, s.indices...) }

func (s slot) store(b *ir.Builder, v *ir.Value) { memref.Store(b, v, s.buffer, s.indices...) }

// opened returns s as a buffer of its vector's rows.
func (s slot) opened(b *ir.Builder) slot {
	t := s.buffer.Type()
	row := vector.Of(vector.Dims(t.Elem())[1:], t.Elem().Elem())
	s.buffer = b.Value("vector.type_cast", ir.MemRef(append(slices.Clip(t.Shape()), t.Elem().Shape()[0]), row, nil, nil), s.buffer)
	return s
}

func (s slot) at(i *ir.Value) slot { return slot{s.buffer, append(slices.Clip(s.indices), i)} }

// spill has a transfer's vector and mask pass through the stack.
func spill(rw *rewrite.Rewriter, op *ir.Op, t transfer) bool {
	scope := op.Enclosing(ir.AllocationScope)
	if scope == nil {
		return false
	}
	region := op.Block().Region()
	for region.Op() != scope {
		region = region.Op().Block().Region()
	}
	var data, mask slot
	rw.Within(ir.StartOf(region.Entry()), func() {
		if data.buffer = rw.Grouped("memref.alloca", ir.List(ir.MemRef(nil, t.Vector, nil, nil)), make([][]*ir.Value, 2)).Result(); t.Mask != nil {
			mask.buffer = rw.Grouped("memref.alloca", ir.List(ir.MemRef(nil, t.Mask.Type(), nil, nil)), make([][]*ir.Value, 2)).Result()
		}
	})
	if t.Mask != nil {
		mask.store(t.b, t.Mask)
		t.Mask = mask.load(t.b)
	}
	if t.padding == nil {
		data.store(t.b, op.Operand(0))
		write := t.Write(t.b, data.load(t.b))
		write.SetAttr(begun, ir.Unit)
		return rw.ReplaceOp(op, write)
	}
	read := t.Read(t.b, t.padding)
	read.Op().SetAttr(begun, ir.Unit)
	data.store(t.b, read)
	return rw.Replace(op, data.load(t.b))
}

// eachRow builds the loop that moves the rows of a spilled transfer.
func (l *lowering) eachRow(rw *rewrite.Rewriter, op *ir.Op, t transfer) bool {
	b, access := t.b, op.Operand(0).Op()
	if t.padding != nil {
		access = userOf(op)
	}
	data, mask := slotOf(access).opened(b), slot{}
	if t.Mask != nil {
		mask = slotOf(t.Mask.Op())
	}
	if t.splitsMask() {
		mask = mask.opened(b)
	}
	results := loop(b, vector.Dims(t.Vector)[0], t.carried, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		data := data.at(i)
		return t.ifPresent(i, carried, func() []*ir.Value {
			row := t.into(carried).row(i)
			var value *ir.Value
			if t.padding == nil {
				value = data.load(b)
			}
			if t.splitsMask() {
				row.Mask = mask.at(i).load(b)
			} else if row.Mask != nil {
				row.Mask = mask.load(b)
			}
			if t.padding == nil {
				return l.mark(row.Write(b, value), row).Results()
			}
			data.store(b, l.mark(row.Read(b, t.padding).Op(), row).Result())
			return nil
		}, func() {
			if t.padding != nil {
				data.store(b, b.Value("vector.broadcast", data.buffer.Type().Elem(), t.padding))
			}
		})
	})
	if t.padding != nil {
		return rw.Erase(access) && rw.Erase(op)
	}
	return rw.Replace(op, results...)
}

// loop builds a loop over a dimension, and returns its results.
func loop(b *ir.Builder, dim vector.Dim, inits func() []*ir.Value, body func(i *ir.Value, carried []*ir.Value) []*ir.Value) []*ir.Value {
	first, count, step, carried := arith.Index(b, 0), scaled(b, arith.Index(b, dim.Size), dim), arith.Index(b, 1), inits()
	return aside(b, func() *ir.Op { return scf.For(b, first, count, step, carried, body) }).Results()
}

// eachElement builds the loop for one row that is not contiguous in memory. value is what a write takes.
func (t transfer) eachElement(value *ir.Value) []*ir.Value {
	b := t.b
	return loop(b, vector.Dims(t.Vector)[0], func() []*ir.Value {
		if t.padding == nil {
			return nil
		}
		return ir.List(b.Value("vector.broadcast", t.Vector, t.padding))
	}, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		element, lane := slot{t.Base, t.row(i).Indices}, ir.List(iface.Dynamic(i))
		return t.ifPresent(i, carried, func() []*ir.Value {
			if t.padding != nil {
				return ir.List(vector.Insert(b, element.load(b), carried[0], lane))
			}
			element.store(b, vector.Extract(b, value, lane))
			return nil
		}, nil)
	})
}

// writeTransposed lowers the write of a transpose that has a scalable number of
// rows, which no type in LLVM can hold.
func writeTransposed(rw *rewrite.Rewriter, op *ir.Op, t transfer) bool {
	b, transpose := t.b, op.Operand(0).From("vector.transpose")
	if transpose == nil || t.Vector.Rank() != 2 || t.Vector.Scalable() != 1 || !t.Map.IsIdentity() || t.MayLeave() ||
		t.Mask != nil && t.Mask.From("vector.create_mask") == nil && t.Mask.From("vector.constant_mask") == nil {
		return false
	}
	shape, rowMask := t.Vector.Shape(), (*ir.Value)(nil)
	allRows := func() *ir.Value {
		return arith.Binary(b, "arith.muli", b.Value("vector.vscale", ir.Index), arith.Index(b, shape[0]))
	}
	var rows *ir.Value
	switch {
	case t.Mask == nil:
	case len(t.Mask.Op().Operands()) == 0:
		rows = allRows()
	default:
		rows = arith.Binary(b, "arith.minsi", t.Mask.Op().Operand(0), allRows())
	}
	var columns []*ir.Value
	for position := range rewrite.Unrolled(op, shape[1:]) {
		columns = append(columns, vector.Extract(b, transpose.Operand(0), vector.At(position...)))
	}
	first := arith.Index(b, 0)
	if rows == nil {
		rows = allRows()
	}
	step := arith.Index(b, 1)
	if t.Mask != nil {
		sizes := t.Mask.Op().Operands()
		if len(sizes) == 0 {
			sizes = ir.List(nil, arith.Index(b, t.Mask.Op().Attr("mask_dim_sizes").Ints()[1]))
		}
		rowMask = b.Value("vector.create_mask", ir.Vector(shape[1:], ir.I1), sizes[1])
	}
	return rw.ReplaceOp(op, scf.For(b, first, rows, step, t.carried(), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		row := t.into(carried).row(i)
		row.Mask = rowMask
		elements := ir.Each(columns, func(column *ir.Value) *ir.Value { return vector.Extract(b, column, ir.List(iface.Dynamic(i))) })
		return row.Write(b, b.Value("vector.from_elements", row.Vector, elements...)).Results()
	}))
}
