package spirv

import (
	"cmp"
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// A struct's parameters. One that has a name carries its members with it;
// where it holds itself, the inner one is only a name. A decoration is an array
// of its kind and its value, which is unit if it has none.
const (
	members = iota
	structName
	offsets
	memberDecorations // a list for each member; absent if all are empty
	decorations
)

// openStructs names the structs whose members are being read.
type openStructs struct{ names []*ir.Attr }

func parseStruct(p *asm.Parser) []*ir.Attr {
	params := make([]*ir.Attr, decorations+1)
	if start := p.Pos(); p.Token().Kind == asm.TokIdent {
		params[structName] = ir.String(p.Keyword())
		open := asm.Local[openStructs](p, ir.LookupDialect("spirv"))
		if slices.Contains(open.names, params[structName]) != p.Peek(">") {
			p.FailAt(start, "struct %v needs its members, except within itself", params[structName])
		}
		if p.Peek(">") {
			return params
		}
		p.Expect(",")
		open.names = append(open.names, params[structName])
		defer func() { open.names = open.names[:len(open.names)-1] }()
	}
	var types, lists []*ir.Attr
	var places []int64
	decorated := false
	p.List("(", ")", func() {
		types = append(types, ir.OfType(p.Type()))
		start := p.Pos()
		var list []*ir.Attr
		if p.Peek("[") {
			p.List("[", "]", func() {
				if len(list) == 0 && len(places) < len(types) && p.AtInt() {
					places = append(places, p.Int())
				} else {
					list, decorated = append(list, parseDecoration(p)), true
				}
			})
		}
		if lists = append(lists, arrange(list, params)); len(places) != 0 && len(places) != len(types) {
			p.FailAt(start, "either all the members of a struct have offsets, or none has")
		}
	})
	if params[members] = ir.Array(types...); places != nil {
		params[offsets] = ir.DenseArray(ir.I64, places...)
	}
	if decorated {
		params[memberDecorations] = ir.Array(lists...)
	}
	var own []*ir.Attr
	for p.Accept(",") {
		own = append(own, parseDecoration(p))
	}
	if own != nil {
		params[decorations] = arrange(own, params)
	}
	return params
}

// arrange sorts decorations by kind, unless the struct has a name.
func arrange(list, params []*ir.Attr) *ir.Attr {
	if params[structName] == nil {
		slices.SortStableFunc(list, func(a, b *ir.Attr) int { return cmp.Compare(a.Elems()[0].EnumValue(), b.Elems()[0].EnumValue()) })
	}
	return ir.Array(list...)
}

func parseDecoration(p *asm.Parser) *ir.Attr {
	kind := parseCase(p, "decoration")
	if p.Accept("=") {
		return ir.Array(kind, p.Attr())
	}
	return ir.Array(kind, ir.Unit)
}

func printDecoration(p *asm.Printer, decoration *ir.Attr) {
	if p.Text(decoration.Elems()[0].EnumText()); decoration.Elems()[1] != ir.Unit {
		p.Text("=")
		p.AttrWithoutType(decoration.Elems()[1])
	}
}

func printStruct(p *asm.Printer, params []*ir.Attr) {
	if p.Text(params[structName].Text()); params[members] == nil {
		return
	}
	if params[structName] != nil {
		p.Text(", ")
	}
	p.Text("(")
	places, lists := params[offsets].Ints(), params[memberDecorations].Elems()
	for i, member := range params[members].Elems() {
		if i > 0 {
			p.Text(", ")
		}
		p.Attr(member)
		var list []*ir.Attr
		if lists != nil {
			list = lists[i].Elems()
		}
		if places == nil && list == nil {
			continue
		}
		p.Text(" [")
		if places != nil {
			if p.Int(places[i]); list != nil {
				p.Text(", ")
			}
		}
		asm.Commas(p, list, func(decoration *ir.Attr) { printDecoration(p, decoration) })
		p.Text("]")
	}
	p.Text(")")
	for _, decoration := range params[decorations].Elems() {
		p.Text(", ")
		printDecoration(p, decoration)
	}
}
