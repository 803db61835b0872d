package ir

import "slices"

// DomNode is a reachable block in its region's dominator tree.
type DomNode struct {
	Block    *Block
	Parent   *DomNode
	Children []*DomNode // in reverse post-order
	// rank is the place in reverse post-order. A node dominates those whose
	// enter lies in [enter, enter+size).
	rank, enter, size int
	// search is the last search for a common dominator that passed through the node.
	search int
}

// Dominance answers dominance questions, and builds each region's tree on
// first use. The zero value is ready. It goes stale when branches change.
type Dominance struct {
	nodes map[*Block]*DomNode
}

// Node returns a block's place in its region's tree, or nil if it cannot be reached.
func (d *Dominance) Node(block *Block) *DomNode {
	if d.nodes[block.region.first] == nil {
		d.build(block.region)
	}
	return d.nodes[block]
}

// ReversePostOrder returns the reachable blocks of r, each before its
// successors except along back edges.
func (r *Region) ReversePostOrder() []*Block {
	if r.first == nil {
		return nil
	}
	type visit struct {
		block *Block
		rest  []*Block
	}
	count := 0
	for range r.Blocks() {
		count++
	}
	order, seen := make([]*Block, 0, count), make(map[*Block]bool, count)
	seen[r.first] = true
	for stack := append(make([]visit, 0, 32), visit{r.first, r.first.Successors()}); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.rest) == 0 {
			order, stack = append(order, top.block), stack[:len(stack)-1]
			continue
		}
		next := top.rest[0]
		if top.rest = top.rest[1:]; !seen[next] {
			seen[next] = true
			stack = append(stack, visit{next, next.Successors()})
		}
	}
	slices.Reverse(order)
	return order
}

// build follows Cooper, Harvey and Kennedy's iterative method.
func (d *Dominance) build(region *Region) {
	order := region.ReversePostOrder()
	if d.nodes == nil {
		d.nodes = make(map[*Block]*DomNode, len(order))
	}
	nodes := make([]DomNode, len(order))
	for i, block := range order {
		nodes[i] = DomNode{Block: block, rank: i, size: 1}
		d.nodes[block] = &nodes[i]
	}
	for changed, search := true, 0; changed; {
		changed = false
		for i := 1; i < len(nodes); i++ {
			var parent *DomNode
			search++
			for _, branch := range nodes[i].Block.branches {
				if from := d.nodes[branch.block]; from != nil && (from.rank == 0 || from.Parent != nil) {
					parent = commonDominator(parent, from, search)
				}
			}
			changed = changed || parent != nodes[i].Parent
			nodes[i].Parent = parent
		}
	}
	for i := len(nodes) - 1; i > 0; i-- {
		nodes[i].Parent.size += nodes[i].size
	}
	for i := 1; i < len(nodes); i++ {
		node, parent := &nodes[i], nodes[i].Parent
		node.enter = parent.enter + 1
		if n := len(parent.Children); n > 0 {
			node.enter = parent.Children[n-1].enter + parent.Children[n-1].size
		}
		parent.Children = append(parent.Children, node)
	}
}

// commonDominator adds b to a search that has found a so far. What the search has
// passed lies below a, so many branches to one block cost one walk in all.
func commonDominator(a, b *DomNode, search int) *DomNode {
	for a != nil && a != b {
		switch {
		case a.rank > b.rank:
			a.search, a = search, a.Parent
		case b.search == search:
			return a
		default:
			b.search, b = search, b.Parent
		}
	}
	return b
}

// IsReachable reports whether control can get to block from its region's entry.
func (d *Dominance) IsReachable(block *Block) bool { return block.prev == nil || d.Node(block) != nil }

// Dominates reports whether every path to b passes through a, which is in the
// same region.
func (d *Dominance) Dominates(a, b *Block) bool {
	if a == b || a.prev == nil {
		return true
	}
	above, below := d.Node(a), d.Node(b)
	return below == nil || above != nil && above.enter <= below.enter && below.enter < above.enter+above.size
}

// IsGraph reports whether ops in r may use values that are defined later.
func (r *Region) IsGraph() bool {
	return r.first == r.last && r.op != nil && (r.op.Has(GraphRegions) || !r.op.IsDefined())
}

// Available reports whether user may have v as an operand.
func (d *Dominance) Available(v *Value, user *Op) bool {
	home := v.Block()
	if home == nil {
		return false
	}
	for user.block != home && user.block.region != home.region {
		if user = user.Parent(); user == nil || user.block == nil {
			return false
		}
	}
	if user.block != home {
		return d.Dominates(home, user.block)
	}
	return v.op == nil || v.op.IsBefore(user) || home.region.IsGraph()
}
