// Package linalg gives the linalg dialect its meaning. Every structured op,
// named or generic, runs from its indexing maps and its body.
package linalg

import (
	"slices"
	"strings"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{
		"yield": interp.Nothing,
		"index": interp.Nothing, // the op around it sets its slot
		"pack":  interp.Does(pack), "unpack": interp.Does(unpack), "softmax": interp.Does(softmax),
	}
	dialect := ir.LookupDialect("linalg")
	for name := range dialect.OpNames() {
		if name = strings.TrimPrefix(name, "linalg."); linalg.IsStructured(&ir.Op{Def: dialect.Op(name)}) {
			rules[name] = structured
		}
	}
	return rules
}

// nest is a structured op, prepared for running.
type nest struct {
	site    *interp.Site
	maps    []*affine.Map
	depth   int
	inputs  int
	indices []*interp.Site // the linalg.index ops in the body
	point   []int64        // where the loops are, for a report
}

func structured(s *interp.Site) interp.Step {
	loops := linalg.NestOf(s.Op)
	n := &nest{site: s, maps: loops.Maps, depth: len(loops.Reduces), inputs: len(linalg.Inputs(s.Op))}
	for op := range s.Op.PreOrder() {
		if op.Is("linalg.index") && owner(op) == s.Op {
			n.indices = append(n.indices, s.Inner(op))
		}
	}
	s.Progress = func(*interp.Frame) string { return "at element " + interp.List(n.point) }
	shortcut := n.shortcut()
	return func(f *interp.Frame) {
		operands := make([]*interp.Array, len(s.In))
		for i := range operands {
			operands[i] = f.AsArray(i)
		}
		space := n.space(f, operands)
		if shortcut != nil && n.isPlain(f, operands, space) {
			shortcut(f, operands, space)
		} else {
			n.loop(f, n.writable(f, operands), space)
		}
	}
}

// owner returns the nearest structured op around op.
func owner(op *ir.Op) *ir.Op {
	for op != nil && !linalg.IsStructured(op) {
		op = op.Parent()
	}
	return op
}

// writable replaces each init that is a tensor by the result that it becomes.
func (n *nest) writable(f *interp.Frame, operands []*interp.Array) []*interp.Array {
	results := n.site.Out
	for i := n.inputs; i < len(operands); i++ {
		if n.site.Op.Operand(i).Type().IsTensor() {
			operands[i] = f.Updatable(operands[i])
			f.Slots[results[0]], results = operands[i].Value(), results[1:]
		}
	}
	return operands
}

// space returns the trip count of each loop, on which all operands must agree.
func (n *nest) space(f *interp.Frame, operands []*interp.Array) []int64 {
	space := slices.Repeat([]int64{-1}, n.depth)
	for i, m := range n.maps {
		for dim, e := range m.Results {
			if e.Kind != affine.KindDim {
				continue
			}
			if size := operands[i].Shape[dim]; space[e.Value] < 0 {
				space[e.Value] = size
			} else if space[e.Value] != size {
				panic(f.Undefined("shape mismatch", "loop %d has %d steps, but dimension %d of operand %d has size %d", e.Value, space[e.Value], dim, i, size))
			}
		}
	}
	f.CheckShape(space)
	return space
}

// isLinear reports whether m only adds and multiplies.
func isLinear(m *affine.Map) bool {
	linear := m.Symbols == 0
	for _, e := range m.Results {
		e.Walk(func(part *affine.Expr) { linear = linear && (!part.IsBinary() || part.Kind <= affine.KindMul) })
		linear = linear && e.IsPure()
	}
	return linear
}

// view returns a as seen from each point of a space, through a linear map.
func view(f *interp.Frame, a *interp.Array, m *affine.Map, space []int64) *interp.Array {
	point, strides := make([]int64, len(space)), make([]int64, len(space))
	origin, _ := m.Eval(point)
	low, high := slices.Clone(origin), slices.Clone(origin)
	for loop, size := range space {
		point[loop] = 1
		next, _ := m.Eval(point)
		point[loop] = 0
		for dim := range next {
			step := next[dim] - origin[dim]
			strides[loop] += step * a.Strides[dim]
			low[dim], high[dim] = low[dim]+min(step, 0)*(size-1), high[dim]+max(step, 0)*(size-1)
		}
	}
	if !slices.Contains(space, 0) {
		f.CheckIndex(a, low)
		f.CheckIndex(a, high)
	}
	return a.View(a.Sub(origin...).Offset, space, strides)
}

// cursor follows one operand through the loops.
type cursor struct {
	*interp.Array
	through  *affine.Map // nil if Array is already a view of the space
	at, step int64
}

func (c *cursor) seek(f *interp.Frame, point []int64) {
	if c.through != nil {
		var ok bool
		if point, ok = c.through.Eval(point); !ok {
			panic(f.Undefined("division by zero or a negative modulus", "the map is %v", c.through))
		}
		f.CheckIndex(c.Array, point)
	}
	c.at = c.Position(point)
}

// loop runs the body at each point of the space.
func (n *nest) loop(f *interp.Frame, operands []*interp.Array, space []int64) {
	cursors, last := make([]cursor, len(operands)), len(space)-1
	for i, a := range operands {
		if cursors[i] = (cursor{Array: a, through: n.maps[i]}); isLinear(n.maps[i]) {
			cursors[i] = cursor{Array: view(f, a, n.maps[i], space)}
			if last >= 0 {
				cursors[i].step = cursors[i].Strides[last] * a.Elem.Size
			}
		}
	}
	body, args := n.site.Regions[0], n.site.Op.Body().Args()
	dims := ir.Each(n.indices, func(index *interp.Site) int64 { return index.Op.Attr("dim").Int64() })
	for point := range interp.Indices(space) {
		for i := range cursors {
			c := &cursors[i]
			if c.at += c.step; last < 0 || point[last] == 0 || c.through != nil {
				c.seek(f, point)
			}
			if i < len(args) && args[i].IsUsed() {
				f.Slots[body.Args[i]] = f.Load(c.Elem, c.Buf, c.at)
			}
		}
		for i, index := range n.indices {
			f.Slots[index.Out[0]] = interp.Int(point[dims[i]])
		}
		n.point = point
		for i, slot := range body.Run(f).In {
			c := &cursors[n.inputs+i]
			f.Store(c.Elem, c.Buf, c.at, f.Slots[slot])
		}
	}
}
