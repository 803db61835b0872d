package dealloc

import (
	"slices"

	"mlirplay/core/dialect/bufferization"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// origin is all that a buffer may be a view of.
type origin struct {
	allocations []*ir.Value
	// argument is set if it may come from the caller, and unknown if from anywhere.
	argument, unknown bool
}

// origins remembers the origin of each buffer.
type origins map[*ir.Value]*origin

// maxTrace bounds the values that one buffer is traced back through.
const maxTrace = 256

func (o origins) of(buffer *ir.Value) *origin {
	if o[buffer] != nil {
		return o[buffer]
	}
	found := new(origin)
	trace := ir.List(buffer)
	for i := 0; i < len(trace) && !found.unknown; i++ {
		v := iface.Viewed(trace[i])
		sources, flows := iface.Incoming(v)
		switch {
		case v != trace[i]:
			sources = ir.List(v)
		case flows:
		case v.From("arith.select") != nil:
			sources = v.Op().Operands()[1:]
		case bufferization.IsAllocation(v):
			found.allocations = append(found.allocations, v)
		case v.IsArg() && v.Block().Parent().Has(ir.FunctionLike):
			found.argument = true
		default:
			found.unknown = true
		}
		for _, source := range sources {
			if !slices.Contains(trace, source) {
				trace = append(trace, source)
			}
		}
		found.unknown = found.unknown || len(trace) > maxTrace
	}
	o[buffer] = found
	return found
}

func mustAlias(a, b *ir.Value) bool { return iface.Viewed(a) == iface.Viewed(b) }

// isNewerThan reports whether a is allocated in a block that has b as an argument.
func isNewerThan(a, b *ir.Value) bool {
	a, b = iface.Viewed(a), iface.Viewed(b)
	return b.IsArg() && a.Block() == b.Block() && bufferization.IsAllocation(a)
}

// group finds, among some buffers, those that may share an allocation with another.
type group struct {
	origins origins
	buffers []*ir.Value
	// The places in buffers, by origin.
	unknown, arguments []int
	allocations        map[*ir.Value][]int
}

func (o origins) group(buffers []*ir.Value) *group {
	g := &group{origins: o, buffers: buffers, allocations: map[*ir.Value][]int{}}
	for i, buffer := range buffers {
		from := o.of(buffer)
		if from.unknown {
			g.unknown = append(g.unknown, i)
		}
		if from.argument {
			g.arguments = append(g.arguments, i)
		}
		for _, allocation := range from.allocations {
			g.allocations[allocation] = append(g.allocations[allocation], i)
		}
	}
	return g
}

// any reports whether test holds for the place of some buffer that may alias v.
func (g *group) any(v *ir.Value, test func(place int) bool) bool {
	holds := func(i int) bool { return !isNewerThan(v, g.buffers[i]) && !isNewerThan(g.buffers[i], v) && test(i) }
	from := g.origins.of(v)
	if from.unknown {
		for i := range g.buffers {
			if holds(i) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(g.unknown, holds) || from.argument && slices.ContainsFunc(g.arguments, holds) ||
		slices.ContainsFunc(from.allocations, func(a *ir.Value) bool { return slices.ContainsFunc(g.allocations[a], holds) })
}
