package vectorlower

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func (s Settings) lowerTranspose(e emitter, op *ir.Op) bool {
	source, t, order := op.Operand(0), op.Type(), op.Attr("permutation").Ints()
	dims, shape := vector.Dims(t), source.Type().Shape()
	swaps := slices.Equal(order, ir.List[int64](1, 0))
	// long lists the source's dimensions that are longer than 1, in their new order.
	long := slices.DeleteFunc(slices.Clone(order), func(i int64) bool { return shape[i] == 1 })
	switch {
	case swaps && s.Transpose == "llvmintr" && t.Scalable() == 0:
		flat := e.flatten(source)
		return e.finish(e.reshape(e.ValueWith("llvm.intr.matrix.transpose", flat.Type(), ir.List(flat), size("rows", shape[1]), size("columns", shape[0])), dims...))
	case swaps && slices.Contains(dims, vector.Dim{Size: 1}):
		return e.finish(e.reshape(source, dims...))
	case t.Scalable() != 0:
		return false
	case strings.HasPrefix(s.Transpose, "shuffle") && len(long) == 2 && long[0] > long[1]:
		rows, columns, flat := shape[long[1]], shape[long[0]], e.flatten(source)
		if s.Transpose == "shuffle16x16" && rows == 16 && columns == 16 {
			return e.finish(e.reshape(e.transposeSixteen(flat), dims...))
		}
		return e.finish(e.reshape(e.shuffle(flat, flat, ir.Each(e.count(rows*columns), func(i int64) int64 { return i%rows*columns + i/rows })), dims...))
	}
	for len(order) > 0 && order[len(order)-1] == int64(len(order)-1) {
		order = order[:len(order)-1]
	}
	result := e.poison(t)
	for position := range rewrite.Unrolled(op, shape[:len(order)]) {
		result = e.OrFold(e.insert(e.OrFold(e.extract(source, position...)), result, iface.Pick(position, order)...))
	}
	return e.finish(result)
}

// size returns an attribute of a matrix intrinsic.
func size(name string, n int64) ir.Named { return ir.With(name, ir.Integer(ir.I32, n)) }

// transposeSixteen transposes a 16x16 matrix in four rounds of shuffles, each of
// which is one AVX-512 instruction.
func (e emitter) transposeSixteen(flat *ir.Value) *ir.Value {
	side := vector.Dim{Size: 16}
	square := e.reshape(flat, side, side)
	rows := ir.Each(e.count(16), func(i int64) *ir.Value { return e.extract(square, i) })
	for _, distance := range [...]int64{1, 2, 4, 8} {
		previous := slices.Clone(rows)
		for i := range int64(16) {
			// Row i takes the low or the high halves of a pair of rows.
			pair, high := i&^distance, i/distance&1
			if distance == 2 {
				pair, high = i&^3|i>>1&1, i&1
			}
			rows[i] = e.shuffle(previous[pair], previous[pair+distance], ir.Each(e.count(16), func(lane int64) int64 {
				switch distance {
				case 1:
					return lane&^3 + 2*high + lane>>1&1 + lane&1*16
				case 2:
					return lane&^3 + 2*high + lane&1 + lane&2*8
				}
				return lane&^3*2 + 4*high + lane&3
			}))
		}
	}
	return e.rows(e.poison(square.Type()), func(i int64) *ir.Value { return rows[i] })
}
