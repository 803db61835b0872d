package affine

import (
	"mlirplay/core/affine"
	"mlirplay/core/asm"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func defineSyntax(d *ir.Dialect) {
	asm.Syntax(parseApply, printApply, d.Ops("apply min max")...)
	asm.Syntax(parseAccess, printAccess, d.Ops("load store vector_load vector_store prefetch")...)
	asm.Syntax(parseIf, printIf, d.Op("if"))
}

// parseInputs reads (%d0, %d1)[%s0] for a map or set with these counts.
func parseInputs(p *asm.Parser, dims, symbols int) []*ir.Value {
	start, operands := p.Pos(), p.OperandsIn("(", ")")
	foundDims := len(operands)
	if p.Peek("[") {
		operands = append(operands[:foundDims:foundDims], p.OperandsIn("[", "]")...)
	}
	if foundDims != dims || len(operands) != dims+symbols {
		p.FailAt(start, "expected %d dimensions and %d symbols, but found %d and %d", dims, symbols, foundDims, len(operands)-foundDims)
	}
	return p.ResolveEach(operands, ir.Index)
}

func printInputs(p *asm.Printer, operands []*ir.Value, dims int) {
	p.Text("(")
	p.Values(operands[:dims])
	if p.Text(")"); len(operands) > dims {
		p.Text("[")
		p.Values(operands[dims:])
		p.Text("]")
	}
}

func parseMap(p *asm.Parser) *affine.Map {
	start, attr := p.Pos(), p.Attr()
	if attr.Kind() != ir.AffineMapAttr {
		p.FailAt(start, "expected an affine map, but found %v", attr)
	}
	return attr.Map()
}

func parseApply(p *asm.Parser, s *ir.State) {
	m := parseMap(p)
	s.Set("map", ir.AffineMap(m))
	s.Operands, s.Types = parseInputs(p, m.Dims, m.Symbols), append(s.Types, ir.Index)
	p.AttrDict(s)
}

func printApply(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Attr(op.Attr("map"))
	printInputs(p, op.Operands(), op.Attr("map").Map().Dims)
	p.OpAttrs(op, "map")
}

// subscripted is %buffer[%i + 1, %j].
type subscripted struct {
	buffer  asm.Operand
	indices []*ir.Value
}

func parseSubscripted(p *asm.Parser, s *ir.State, mapName string) subscripted {
	buffer := p.Operand()
	m, indices := p.AffineMapIn("[", "]")
	s.Set(mapName, ir.AffineMap(m))
	return subscripted{buffer, p.ResolveEach(indices, ir.Index)}
}

func (a subscripted) addTo(p *asm.Parser, s *ir.State, t *ir.Type) {
	s.Operands = append(append(s.Operands, p.Resolve(a.buffer, t)), a.indices...)
}

func printSubscripted(p *asm.Printer, buffer *ir.Value, subscripts Bound) {
	p.Text(" ")
	p.Value(buffer)
	p.Text("[")
	p.AffineMapOf(subscripts.Map, subscripts.Operands)
	p.Text("]")
}

func stores(def *ir.OpDef) bool { return def.Operands[0].Name == "value" }

func movesVector(def *ir.OpDef) bool {
	return def.Name == "affine.vector_load" || def.Name == "affine.vector_store"
}

func parseAccess(p *asm.Parser, s *ir.State) {
	var value asm.Operand
	if stores(s.Def) {
		value = p.Operand()
		p.Expect(",")
	}
	target := parseSubscripted(p, s, "map")
	if s.Def.Name == "affine.prefetch" {
		memref.ParsePrefetchHints(p, s)
	}
	p.AttrDict(s)
	t := memref.ParseType(p)
	moved := t.Elem()
	if movesVector(s.Def) {
		p.Expect(",")
		moved = p.Type()
	}
	if stores(s.Def) {
		s.Operands = append(s.Operands, p.Resolve(value, moved))
	} else if len(s.Def.Results) > 0 {
		s.Types = append(s.Types, moved)
	}
	target.addTo(p, s, t)
}

// moved returns the value that an access loads or stores.
func moved(op *ir.Op) *ir.Value {
	if stores(op.Def) {
		return op.Operand(0)
	}
	return op.Result()
}

func printAccess(p *asm.Printer, op *ir.Op) {
	if stores(op.Def) {
		p.Text(" ")
		p.Value(op.Operand(0))
		p.Text(",")
	}
	if printSubscripted(p, op.Input("memref"), Subscripts(op)); op.Is("affine.prefetch") {
		memref.PrintPrefetchHints(p, op)
		return
	}
	p.OpAttrs(op, "map")
	p.Text(" : ")
	if p.Type(op.Input("memref").Type()); movesVector(op.Def) {
		p.Text(", ")
		p.Type(moved(op).Type())
	}
}

func parseIf(p *asm.Parser, s *ir.State) {
	start, condition := p.Pos(), p.Attr()
	if condition.Kind() != ir.IntegerSetAttr {
		p.FailAt(start, "expected an affine set, but found %v", condition)
	}
	s.Set("condition", condition)
	s.Operands = parseInputs(p, condition.Set().Dims, condition.Set().Symbols)
	iface.ParseBranches(p, s)
}

func printIf(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Attr(op.Attr("condition"))
	printInputs(p, op.Operands(), op.Attr("condition").Set().Dims)
	p.ArrowTypes(ir.TypesOf(op.Results()))
	iface.PrintBranches(p, op)
	p.OpAttrs(op, "condition")
}
