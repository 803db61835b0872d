package inline

import (
	"slices"

	"mlirplay/core/ir"
)

// components returns the strongly connected components of a graph, each after
// those that it leads to. It follows Tarjan's method, without recursion.
func components(nodes []*ir.Op, successors func(*ir.Op) []*ir.Op) (groups [][]*ir.Op) {
	type visit struct {
		node       *ir.Op
		rest       []*ir.Op
		depth, low int // places in open
	}
	const closed = -1
	var open []*ir.Op
	var path []visit
	place := map[*ir.Op]int{}
	enter := func(node *ir.Op) {
		if at, seen := place[node]; !seen {
			path = append(path, visit{node, successors(node), len(open), len(open)})
			place[node], open = len(open), append(open, node)
		} else if at != closed {
			path[len(path)-1].low = min(path[len(path)-1].low, at)
		}
	}
	for _, start := range nodes {
		for enter(start); len(path) > 0; {
			top := &path[len(path)-1]
			if len(top.rest) > 0 {
				next := top.rest[0]
				top.rest = top.rest[1:]
				enter(next)
				continue
			}
			if path = path[:len(path)-1]; top.low < top.depth {
				path[len(path)-1].low = min(path[len(path)-1].low, top.low)
				continue
			}
			group := slices.Clone(open[top.depth:])
			for _, node := range group {
				place[node] = closed
			}
			slices.Reverse(group)
			open, groups = open[:top.depth], append(groups, group)
		}
	}
	return groups
}
