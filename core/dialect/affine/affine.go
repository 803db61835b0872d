// Package affine defines the affine dialect: loops, conditions and memory
// accesses whose indices are affine maps of values.
package affine

import (
	"mlirplay/core/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	defineSyntax(d)
	defineLoopSyntax(d)
	defineVerifiers(d)
	defineDMA(d)
	iface.DefineJumps(iface.RunsLoop, d.Op("for"))
	iface.DefineJumps(iface.RunsOneRegion, d.Op("if"))
	iface.LoopHook.Set(forLoop, d.Op("for"))
	iface.LoopHook.Set(func(op *ir.Op) iface.Loop { return iface.Loop{IVs: op.Body().Args()} }, d.Op("parallel"))
	ir.SpeculatableHook.Set(func(op *ir.Op) bool { return op.Attr("step").Int64() == 1 && op.HoldsOnlySpeculatable() }, d.Op("for"))
	rewrite.MaterializeHook.Set(arith.Materialize, d)
	defineFolds(d)
}

// Bound is an affine map with its operands: its dimensions, then its symbols.
type Bound struct {
	Map      *affine.Map
	Operands []*ir.Value
}

// Constant returns the value of a map that is one constant.
func (b Bound) Constant() (value int64, ok bool) {
	if len(b.Map.Results) != 1 || b.Map.Results[0].Kind != affine.KindConst {
		return 0, false
	}
	return b.Map.Results[0].Value, true
}

// Bounds returns the bounds of an affine.for, or of all the loops of an affine.parallel.
func Bounds(op *ir.Op) (lower, upper Bound) {
	if op.Is("affine.for") {
		return Bound{op.Attr("lowerBoundMap").Map(), op.Group("lowerBoundOperands")}, Bound{op.Attr("upperBoundMap").Map(), op.Group("upperBoundOperands")}
	}
	lower.Map, upper.Map = op.Attr("lowerBoundsMap").Map(), op.Attr("upperBoundsMap").Map()
	split := min(lower.Map.Inputs(), len(op.Operands()))
	lower.Operands, upper.Operands = op.Operands()[:split:split], op.Operands()[split:]
	return lower, upper
}

// Subscripts returns the indices of an affine load, store or prefetch.
func Subscripts(op *ir.Op) Bound { return Bound{op.Attr("map").Map(), op.Group("indices")} }

func forLoop(op *ir.Op) iface.Loop {
	args := op.Body().Args()
	loop := iface.Loop{IVs: args[:1], Steps: ir.List(iface.Static(op.Attr("step").Int64())), Inits: op.Group("inits"), Carried: args[1:]}
	lower, upper := Bounds(op)
	if value, ok := lower.Constant(); ok {
		loop.Lower = ir.List(iface.Static(value))
	}
	if value, ok := upper.Constant(); ok {
		loop.Upper = ir.List(iface.Static(value))
	}
	return loop
}

// Apply builds an affine.apply of a map with one result.
func Apply(b *ir.Builder, m *affine.Map, operands ...*ir.Value) *ir.Value {
	return b.ValueWith("affine.apply", ir.Index, operands, ir.With("map", ir.AffineMap(m)))
}

// For builds a loop that carries nothing.
func For(b *ir.Builder, lower, upper Bound, step int64, body func(iv *ir.Value)) *ir.Op {
	op := b.Grouped("affine.for", nil, ir.List(lower.Operands, upper.Operands, nil), ir.With("step", ir.Integer(ir.Index, step)),
		ir.With("lowerBoundMap", ir.AffineMap(lower.Map)), ir.With("upperBoundMap", ir.AffineMap(upper.Map)))
	b.Fill(op.Region(0), ir.List(ir.Index), func(args []*ir.Value) {
		body(args[0])
		b.Do("affine.yield")
	})
	return op
}
