package vectortoscf

import (
	"cmp"
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// straighten has transposes and broadcasts do what a transfer's map did, so that
// the transfer covers the last dimensions of its base, in order.
func straighten(rw *rewrite.Rewriter, op *ir.Op, t transfer) bool {
	places, isMinor := t.minorPlaces()
	if !isMinor && t.padding == nil {
		return rw.ReplaceOp(op, t.writeWithoutGaps(op.Operand(0)))
	}
	if !isMinor && t.Mask != nil { // its rows must be those of the mask, which is in the order of memory
		places = t.sortedPlaces()
	}
	if order := vector.Inverse(places); !slices.IsSorted(places) {
		t = t.picked(order)
		if t.padding == nil {
			return rw.ReplaceOp(op, t.Write(t.b, vector.Transpose(t.b, op.Operand(0), order)))
		}
		return rw.Replace(op, vector.Transpose(t.b, t.Read(t.b, t.padding), places))
	}
	for len(places) > 0 && t.Map.Results[places[0]].IsConst(0) {
		places = places[1:]
	}
	return isMinor && len(places) < len(t.InBounds) && rw.ReplaceNew(op, "vector.broadcast", ir.List(t.picked(places).Read(t.b, t.padding)))
}

// picked returns the transfer of some of the vector's dimensions, in a given order.
func (t transfer) picked(dims []int64) transfer {
	t.Vector, t.InBounds = vector.Of(iface.Pick(vector.Dims(t.Vector), dims), t.Vector.Elem()), iface.Pick(t.InBounds, dims)
	t.Map = affine.NewMap(t.Map.Dims, 0, iface.Pick(t.Map.Results, dims)...)
	return t
}

// minorPlaces says where each dimension of the vector belongs among the last ones
// of the base, if all lie there. Broadcasts fill the places that are left.
func (t transfer) minorPlaces() (places []int64, ok bool) {
	skipped, free := t.Map.Dims-len(t.InBounds), 0
	for _, e := range t.Map.Results {
		place := int(e.Value) - skipped
		if e.IsConst(0) {
			for free+skipped >= 0 && t.Map.UsesDim(free+skipped) {
				free++
			}
			place, free = free, free+1
		}
		if place < 0 {
			return nil, false
		}
		places = append(places, int64(place))
	}
	return places, true
}

// sortedPlaces says where each dimension of the vector belongs in the order of
// memory. Broadcasts stay where they are.
func (t transfer) sortedPlaces() (places []int64) {
	var moved []int64
	for i, e := range t.Map.Results {
		if places = append(places, int64(i)); !e.IsConst(0) {
			moved = append(moved, int64(i))
		}
	}
	for rank, i := range slices.SortedFunc(slices.Values(moved), func(a, b int64) int { return cmp.Compare(t.Map.Results[a].Value, t.Map.Results[b].Value) }) {
		places[i] = moved[rank]
	}
	return places
}

// writeWithoutGaps gives the vector a dimension of size 1 for each that the write skips.
func (t transfer) writeWithoutGaps(value *ir.Value) *ir.Op {
	var gaps, used, covered []int64
	for dim := range int64(t.Map.Dims) {
		if t.Map.UsesDim(int(dim)) {
			used, covered = append(used, dim), append(covered, dim)
		} else if len(used) > 0 {
			gaps, covered = append(gaps, dim), append(covered, dim)
		}
	}
	widen := func(v *ir.Value) *ir.Value {
		return t.b.Value("vector.broadcast", vector.Of(append(slices.Repeat([]vector.Dim{{Size: 1}}, len(gaps)), vector.Dims(v.Type())...), v.Type().Elem()), v)
	}
	if value = widen(value); t.Mask != nil {
		t.Mask = vector.Transpose(t.b, widen(t.Mask), ir.Each(covered, func(dim int64) int64 { return int64(slices.Index(slices.Concat(gaps, used), dim)) }))
	}
	t.Map = affine.NewMap(t.Map.Dims, 0, slices.Concat(affine.Projection(t.Map.Dims, gaps).Results, t.Map.Results)...)
	t.InBounds = append(slices.Repeat(ir.List(true), len(gaps)), t.InBounds...)
	return t.Write(t.b, value)
}
