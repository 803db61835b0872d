package explore

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage"
)

// Census counts each stage's ops by dialect, without the module around them.
func Census(r *triage.Result) []map[string]int {
	counts := make([]map[string]int, len(r.Stages))
	for stage := range counts {
		counts[stage] = map[string]int{}
		if module := r.Module(stage); module != nil {
			for op := range module.PreOrder() {
				if op != module {
					counts[stage][ir.DialectOf(op.Name())]++
				}
			}
		}
	}
	return counts
}

// Graph is the control flow or the data flow of one function.
type Graph struct {
	// Functions lists those that have a body, and Function is the one that is drawn.
	Functions []string `json:"functions"`
	Function  string   `json:"function"`
	Nodes     []Node   `json:"nodes"`
	Edges     []Edge   `json:"edges"`
	// TooLarge is set, and there are no nodes, if there would be too many to lay out.
	TooLarge bool `json:"tooLarge"`
}

// Node is a block, an op or an argument.
type Node struct {
	// Text has a heading, and then any other lines.
	Text []string `json:"text"`
	// Line is where it is in the stage.
	Line int `json:"line"`
}

// Edge joins two nodes, by their indices.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Nested is set if it leads into a region, and is no branch.
	Nested bool `json:"nested"`
}

const (
	mostNodes = 200
	mostEdges = 400
)

// GraphOf draws a function of a stage. Without such a function it takes the entry, or else the first.
func GraphOf(r *triage.Result, stage int, name string, dataFlow bool) (*Graph, error) {
	l := r.Listing(stage)
	if l == nil {
		return nil, diag.Errorf(0, "this stage has no MLIR to draw")
	}
	g, lines, chosen := &Graph{Functions: []string{}}, map[*ir.Op]int{}, r.Module(stage)
	for _, each := range l.Ops {
		op := each.Op
		lines[op] = l.LineAt(each.Start)
		if symbol := op.SymbolName(); symbol != "" && !op.Has(ir.SymbolTable) && len(op.Regions()) > 0 && op.Body() != nil {
			if len(g.Functions) == 0 || symbol == name || symbol == r.Entry && g.Function != name {
				g.Function, chosen = symbol, op
			}
			g.Functions = append(g.Functions, symbol)
		}
	}
	if dataFlow {
		g.drawValues(chosen, l, lines)
	} else {
		g.drawBlocks(chosen, l, lines)
	}
	if g.TooLarge = len(g.Nodes) > mostNodes || len(g.Edges) > mostEdges; g.TooLarge {
		g.Nodes, g.Edges = nil, nil
	}
	return g, nil
}

func (g *Graph) add(line int, text ...string) int {
	g.Nodes = append(g.Nodes, Node{text, line})
	return len(g.Nodes) - 1
}

func blocksIn(root *ir.Op) (blocks []*ir.Block) {
	for op := range root.PreOrder() {
		for _, region := range op.Regions() {
			for block := range region.Blocks() {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

func (g *Graph) drawBlocks(function *ir.Op, l *triage.Listing, lines map[*ir.Op]int) {
	const mostListed = 6
	blocks, nodes := blocksIn(function), map[*ir.Block]int{}
	for _, block := range blocks {
		line, text := lines[block.Parent()], []string{"entry"}
		if !block.IsEntry() && lines[block.First()] > 0 {
			line = lines[block.First()] - 1
			label := strings.TrimSpace(l.Line(line))
			text[0] = label[:max(0, strings.IndexAny(label, ":("))]
		} else if block.Parent() != function {
			text[0] = "in " + block.Parent().Name()
		}
		for op := range block.Ops() {
			text = append(text, op.Name())
		}
		if len(text) > mostListed+1 {
			text = append(text[:mostListed-1], "…", block.Last().Name())
		}
		nodes[block] = g.add(line, text...)
	}
	for _, block := range blocks {
		if block.IsEntry() && block.Parent() != function {
			g.Edges = append(g.Edges, Edge{nodes[block.Parent().Block()], nodes[block], true})
		}
		for _, next := range block.Successors() {
			g.Edges = append(g.Edges, Edge{nodes[block], nodes[next], false})
		}
	}
}

func (g *Graph) drawValues(function *ir.Op, l *triage.Listing, lines map[*ir.Op]int) {
	names := map[*ir.Value]string{}
	for _, each := range l.Values {
		if names[each.Value] == "" {
			names[each.Value] = l.Text[each.Start:each.End]
		}
	}
	ops, args := map[*ir.Op]int{}, map[*ir.Value]int{}
	var drawn []*ir.Op
	for op := range function.PreOrder() {
		if op != function && len(op.Operands())+len(op.Results()) > 0 {
			text := op.Name()
			if len(op.Results()) > 0 {
				text = names[op.Result()] + " = " + text
			}
			ops[op], drawn = g.add(lines[op], text), append(drawn, op)
		}
	}
	for _, op := range drawn {
		for _, v := range op.Operands() {
			from, known := ops[v.Op()]
			if v.Op() == nil {
				if from, known = args[v]; !known {
					owner := v.Block().Parent()
					from, known = g.add(lines[owner], names[v]), true
					args[v] = from
					if parent, isDrawn := ops[owner]; isDrawn {
						g.Edges = append(g.Edges, Edge{parent, from, true})
					}
				}
			}
			if known {
				g.Edges = append(g.Edges, Edge{from, ops[op], false})
			}
		}
	}
}
