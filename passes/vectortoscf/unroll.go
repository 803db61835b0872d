package vectortoscf

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// unrolled builds body for each row that is present, and passes its results on to the next.
func (t transfer) unrolled(op *ir.Op, carried []*ir.Value, body func(row transfer, at []iface.Mixed, carried []*ir.Value) []*ir.Value) []*ir.Value {
	rewrite.Unrolled(op, t.Vector.Shape()[:t.Vector.Rank()-1]) // refuses now what the rows would come to
	for position := range rewrite.Unrolled(op, t.Vector.Shape()[:1]) {
		i := arith.Index(t.b, position[0])
		carried = t.ifPresent(i, carried, func() []*ir.Value { return body(t.row(i), vector.At(position...), carried) }, nil)
	}
	return carried
}

// maskOf builds the mask of a row.
func (t transfer) maskOf(row transfer, at []iface.Mixed) *ir.Value {
	if t.splitsMask() {
		return vector.Extract(t.b, t.Mask, at)
	}
	return row.Mask
}

// unrollRead inserts each row into a vector of padding. A row that has rows too goes straight into the whole.
func (l *lowering) unrollRead(rw *rewrite.Rewriter, op *ir.Op, t transfer) bool {
	var dest *ir.Value
	var position []iface.Mixed
	last := op
	if user := userOf(op); op.Attr(begun) != nil && op.Result().HasOneUse() && user.Is("vector.insert") && user.Attr(begun) != nil {
		last, dest, position = user, user.Operand(1), vector.Position(user)
	} else {
		dest = t.b.Value("vector.broadcast", t.Vector, t.padding)
	}
	rw.Replace(last, t.unrolled(op, ir.List(dest), func(row transfer, at []iface.Mixed, carried []*ir.Value) []*ir.Value {
		row.Mask = t.maskOf(row, at)
		value := l.mark(row.Read(t.b, t.padding).Op(), row).Result()
		if row.Vector.Rank() == 0 {
			value = vector.Extract(t.b, value, nil)
		}
		return l.mark(vector.Insert(t.b, value, carried[0], slices.Concat(position, at)).Op(), row).Results()
	})...)
	return last == op || rw.Erase(op)
}

// unrollWrite writes each row of value. The driver comes back for those that have rows too.
func unrollWrite(op *ir.Op, t transfer, value *ir.Value) []*ir.Value {
	var position []iface.Mixed
	if extract := value.From("vector.extract"); extract != nil && len(vector.Position(extract)) < extract.Operand(0).Type().Rank() {
		value, position = extract.Operand(0), vector.Position(extract)
	}
	return t.unrolled(op, t.carried(), func(row transfer, at []iface.Mixed, carried []*ir.Value) []*ir.Value {
		part := vector.Extract(t.b, value, slices.Concat(position, at))
		if row.Vector.Rank() == 0 {
			part = t.b.Value("vector.broadcast", row.Vector, part)
		}
		row.Mask = t.maskOf(row, at)
		return row.into(carried).Write(t.b, part).Results()
	})
}
