package tosalower

import (
	"math"
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// lowerFFT makes the plain sum over the input, for each element of the result.
func lowerFFT(b emitter, in []*ir.Value) []*ir.Value {
	sizes := b.sizes(in[0])
	if b.op.Is("tosa.rfft2d") {
		one, two := b.index(1), b.index(2)
		half := b.rw.OrFold(b.binary("arith.divui", arith.IndexValue(b.Builder, sizes[2]), two))
		sizes[2] = iface.Known(b.rw.OrFold(b.add(half, one)))
	}
	shape, dynamic := iface.Split(sizes)
	inits := ir.List(b.filled(shape, dynamic, number(b.t, 0)), b.filled(shape, dynamic, number(b.t, 0)))
	height, width, turn := b.rw.OrFold(b.dim(in[0], 1)), b.rw.OrFold(b.dim(in[0], 2)), b.float(b.t, 2*math.Pi)
	toFloat := func(v *ir.Value) *ir.Value {
		return b.Value("arith.uitofp", b.t, b.Value("arith.index_castui", choose(b.t.Width() > 32, ir.I64, ir.I32), v))
	}
	rows, columns := toFloat(height), toFloat(width)
	nest := linalg.Parallel(append(slices.Repeat(picking(5, 0, 3, 4), len(in)), slices.Repeat(picking(5, 0, 1, 2), 2)...)...)
	nest.Reduces[3], nest.Reduces[4] = true, true
	return slices.Clone(linalg.Generic(b.Builder, nest, in, inits, func(args []*ir.Value) []*ir.Value {
		outY, outX, inY, inX := b.loop(1), b.loop(2), b.loop(3), b.loop(4)
		y, x := b.binary("index.mul", inY, outY), b.binary("index.mul", inX, outX)
		y, x = b.binary("index.remu", y, height), b.binary("index.remu", x, width)
		y, x = toFloat(y), toFloat(x)
		angle := b.mul(turn, b.add(b.binary("arith.divf", y, rows), b.binary("arith.divf", x, columns)))
		if b.op.Attr("inverse") == ir.True {
			angle = b.mul(angle, b.float(b.t, -1))
		}
		cos, sin := b.Value("math.cos", b.t, angle), b.Value("math.sin", b.t, angle)
		if len(in) == 1 {
			re, im := b.mul(args[0], cos), b.mul(args[0], sin)
			return ir.List(b.add(args[1], re), b.sub(args[2], im))
		}
		re, im := b.add(b.mul(args[0], cos), b.mul(args[1], sin)), b.sub(b.mul(args[1], cos), b.mul(args[0], sin))
		return ir.List(b.add(args[2], re), b.add(args[3], im))
	}).Results())
}
