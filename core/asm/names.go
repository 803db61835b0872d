package asm

import (
	"slices"
	"strconv"

	"mlirplay/core/ir"
)

// names gives values and blocks the names that MLIR would. A region's own
// values are named before those of the regions inside it, and sibling regions
// start from the same counters.
type names struct {
	values []valueName  // by Value.ID
	blocks []blockLabel // by Block.ID
	// These count the ops, and the text that their dense elements take at least.
	ops, denseBytes int

	generic bool
	counters
	taken map[string]bool
	scope []string // the keys of taken, in order
	// hinted is the hooks' callback, made once.
	hinted func(*ir.Value, string)
}

type counters struct{ value, arg, conflict int32 }

type valueName struct {
	value *ir.Value
	text  string
	// number is the name if text is empty; below 0, the value has no name yet.
	number int32
	// member is the value's place in a group of several results, or else -1.
	member int32
}

type blockLabel struct {
	block *ir.Block
	text  string
	order int
}

func (n *names) assign(root *ir.Op, generic bool) {
	if n.generic = generic; n.taken == nil {
		n.taken, n.hinted = map[string]bool{}, n.name
	}
	n.ops, n.denseBytes = 0, 0
	values, blocks := ir.Number(root)
	n.values, n.blocks = slices.Grow(n.values[:0], values)[:values], slices.Grow(n.blocks[:0], blocks)[:blocks]
	n.results(root)
	for _, region := range slices.Backward(root.Regions()) {
		n.region(region)
	}
}

func (n *names) region(region *ir.Region) {
	outer, scope := n.counters, len(n.scope)
	n.ownValues(region)
	for block := region.Last(); block != nil; block = block.Prev() {
		for op := block.Last(); op != nil; op = op.Prev() {
			for _, inner := range slices.Backward(op.Regions()) {
				n.region(inner)
			}
		}
	}
	for _, name := range n.scope[scope:] {
		delete(n.taken, name)
	}
	n.scope = n.scope[:scope]
	if !n.generic { // in generic form no number is used twice
		n.counters = outer
	}
}

func (n *names) ownValues(region *ir.Region) {
	for block := range region.Blocks() {
		n.add(block.Args())
	}
	if suggest := ArgNamesHook.Of(region.Op()); suggest != nil && !n.generic {
		suggest(region, n.hinted)
	}
	for block := range region.Blocks() {
		for _, arg := range block.Args() {
			switch {
			case n.values[arg.ID].number >= 0:
			case block.IsEntry():
				n.arg++
				n.name(arg, argName(n.arg-1))
			default:
				n.name(arg, "")
			}
		}
		for op := block.First(); op != nil; op = op.Next() {
			n.results(op)
		}
	}
}

func argName(n int32) string {
	const first = "arg0arg1arg2arg3arg4arg5arg6arg7arg8arg9"
	if n < 10 {
		return first[4*n : 4*n+4]
	}
	return "arg" + strconv.Itoa(int(n))
}

func (n *names) add(values []*ir.Value) {
	for _, v := range values {
		n.values[v.ID] = valueName{value: v, number: -1, member: -1}
	}
}

// results names an op's results and labels its blocks.
func (n *names) results(op *ir.Op) {
	n.ops++
	for _, attr := range op.Props() {
		if attr.Kind() == ir.DenseAttr {
			n.denseBytes += 2 * len(attr.Raw())
		}
	}
	if len(op.Regions()) > 0 {
		n.label(op)
	}
	results := op.Results()
	if len(results) == 0 {
		return
	}
	n.add(results)
	if suggest := ResultNamesHook.Of(op); suggest != nil && !n.generic {
		suggest(op, n.hinted)
	}
	named := n.values[results[0].ID:][:len(results)]
	if named[0].number < 0 {
		n.name(results[0], "")
	}
	for i := 1; i < len(named); i++ {
		if this, before := &named[i], &named[i-1]; this.number < 0 {
			before.member = max(before.member, 0)
			this.text, this.number, this.member = before.text, before.number, before.member+1
		}
	}
}

func (n *names) label(op *ir.Op) {
	for _, region := range op.Regions() {
		order := 0
		for block := range region.Blocks() {
			n.blocks[block.ID] = blockLabel{block: block, order: order}
			order++
		}
	}
	if suggest := BlockNamesHook.Of(op); suggest != nil && !n.generic {
		suggest(op, func(block *ir.Block, name string) { n.blocks[block.ID].text = sanitize(name) })
	}
}

func (n *names) name(v *ir.Value, text string) {
	entry := &n.values[v.ID]
	if text == "" {
		entry.number = n.value
		n.value++
		return
	}
	text = sanitize(text)
	for stem := text; n.taken[text]; n.conflict++ {
		text = stem + "_" + strconv.Itoa(int(n.conflict))
	}
	n.taken[text], n.scope = true, append(n.scope, text)
	entry.text, entry.number = text, 0
}

// sanitize makes a name that the lexer reads back whole, and not as a number.
func sanitize(name string) string {
	if name == "" || classes[name[0]]&isDigit == 0 && span(name, 0, inSuffix) == len(name) {
		return name
	}
	var out []byte
	if classes[name[0]]&isDigit != 0 {
		out = append(out, '_')
	}
	for i := range len(name) {
		switch c := name[i]; {
		case classes[c]&inSuffix != 0:
			out = append(out, c)
		case c == ' ':
			out = append(out, '_')
		case c < 0x10:
			out = append(out, hexDigits[c])
		default:
			out = append(out, hexDigits[c>>4], hexDigits[c&0xF])
		}
	}
	return string(out)
}

// of returns v's name, or nil if v is not within what is being printed.
func (n *names) of(v *ir.Value) *valueName {
	if v != nil && uint(v.ID) < uint(len(n.values)) && n.values[v.ID].value == v {
		return &n.values[v.ID]
	}
	return nil
}

// labelOf is of for a block.
func (n *names) labelOf(block *ir.Block) *blockLabel {
	if block != nil && uint(block.ID) < uint(len(n.blocks)) && n.blocks[block.ID].block == block {
		return &n.blocks[block.ID]
	}
	return nil
}
