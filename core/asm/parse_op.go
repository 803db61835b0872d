package asm

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// resultName is %name or %name:count in front of an op.
type resultName struct {
	name  string
	count int
	pos   diag.Pos
}

// op reads one op onto the end of block.
func (p *Parser) op(block *ir.Block) {
	pos := p.Pos()
	results, operands, values, types := len(p.results), len(p.operands), len(p.values), len(p.types)
	named := p.resultNames()
	s := p.pushState(named)
	switch p.at.tok.Kind {
	case TokIdent:
		p.customOp(s)
	case TokString:
		p.genericOp(s)
	default:
		p.Expected("an op")
	}
	s.Loc = p.TrailingLoc(s.Loc)
	op := p.popState()
	block.Append(op)
	if named > 0 && named != len(op.Results()) {
		p.FailAt(pos, "'%s' has %s, but is given names for %d", op.Name(), diag.Plural(len(op.Results()), "result"), named)
	}
	unnamed := op.Results()
	for _, result := range p.results[results:] {
		p.define(result.name, result.pos, unnamed[:result.count])
		unnamed = unnamed[result.count:]
	}
	p.results, p.operands, p.values, p.types = p.results[:results], p.operands[:operands], p.values[:values], p.types[:types]
}

// resultNames reads `%a, %b:2 =` if it is there, and counts the results named.
func (p *Parser) resultNames() (total int) {
	if p.at.tok.Kind != TokValue {
		return 0
	}
	for more := true; more; more = p.Accept(",") {
		if p.at.tok.Kind != TokValue {
			p.Expected("a result name such as %0")
		}
		result := resultName{pos: p.Pos(), count: 1}
		result.name = p.take()
		if p.Accept(":") {
			if p.at.tok.Kind != TokInt {
				p.Expected("a count of results")
			}
			if result.count = p.count("count of results"); result.count == 0 {
				p.FailAt(result.pos, "%s must name at least one result", result.name)
			}
		}
		total += result.count
		p.results = append(p.results, result)
	}
	p.Expect("=")
	return total
}

// openOp is an op that is being read.
type openOp struct {
	ir.State
	named int // results
	// The room that the state's slices start with. A hook may swap them for
	// slices that are not ours to write to, so they are never reused themselves.
	operandRoom [16]*ir.Value
	typeRoom    [4]*ir.Type
	attrRoom    [8]ir.Named
	segmentRoom [8]int64
}

func (p *Parser) pushState(named int) *ir.State {
	if p.openOps == len(p.states) {
		p.states = append(p.states, &openOp{})
	}
	s := p.states[p.openOps]
	p.openOps++
	s.Operands, s.Types, s.Attrs, s.Segments = s.operandRoom[:0], s.typeRoom[:0], s.attrRoom[:0], s.segmentRoom[:0]
	s.Successors, s.Regions, s.OpaqueProps, s.Loc, s.named = nil, nil, nil, p.Loc(), named
	return &s.State
}

func (p *Parser) popState() *ir.Op {
	p.openOps--
	s := &p.states[p.openOps].State
	if len(s.Segments) == 0 && len(s.Operands) == 0 && s.Def.Traits&ir.SizedOperands != 0 {
		s.Segments = make([]int64, len(s.Def.Operands))
	} else if len(s.Segments) == 0 {
		s.Segments = nil
	}
	return ir.NewOp(s)
}

func (p *Parser) customOp(s *ir.State) {
	s.Def = p.lookUpOp(opName{p.defaultDialect, p.at.tok.Text})
	parse := ParseHook.For(s.Def)
	if parse == nil {
		panic(needsGenericForm(p.Pos(), "the custom syntax of '%s' is not supported", s.Def.Name))
	}
	p.Next()
	outer := p.defaultDialect
	p.defaultDialect = s.Def.DefaultDialect
	parse(p, s)
	p.defaultDialect = outer
}

// GenericOp reads an op in generic form onto the end of block. It has no
// result names and no trailing location.
func (p *Parser) GenericOp(block *ir.Block) *ir.Op {
	if p.at.tok.Kind != TokString {
		p.ExpectedHere("an op's name in quotes")
	}
	p.genericOp(p.pushState(0))
	op := p.popState()
	block.Append(op)
	return op
}

func (p *Parser) genericOp(s *ir.State) {
	s.Def = p.lookUpOp(opName{text: p.at.tok.Text})
	p.Next()
	p.Expect("(")
	operands := p.Operands()
	p.Expect(")")
	if p.Peek("[") {
		if s.Def.Dialect != nil && s.Def.Traits&ir.Terminator == 0 {
			p.Failf("'%s' is not a terminator, so it cannot have successors", s.Def.Name)
		}
		p.Next()
		p.Commas(func() { s.Successors = append(s.Successors, p.Successor()) })
		p.Expect("]")
	}
	if p.Accept("<") {
		p.properties(s)
		p.Expect(">")
	}
	if p.Accept("(") {
		p.Commas(func() { p.Region(s.AddRegion()) })
		p.Expect(")")
	}
	p.genericAttrs(s)
	p.Expect(":")
	pos := p.Pos()
	inputs, results := p.FunctionalType()
	if len(inputs) != len(operands) {
		p.FailAt(pos, "'%s' has %s, but its type lists %d", s.Def.Name, diag.Plural(len(operands), "operand"), len(inputs))
	}
	for i, operand := range operands {
		s.Operands = append(s.Operands, p.Resolve(operand, inputs[i]))
	}
	s.Types = append(s.Types, results...)
	p.checkRegionCount(s)
}

// checkRegionCount cannot be left to the verifier, since ir.NewOp adds the
// regions that are missing.
func (p *Parser) checkRegionCount(s *ir.State) {
	needed := 0
	for _, part := range s.Def.Regions {
		if part.Arity == ir.One {
			needed++
		}
	}
	if len(s.Regions) < needed {
		p.FailAt(s.Loc.Pos, "'%s' needs %s, but has %d", s.Def.Name, diag.Plural(needed, "region"), len(s.Regions))
	}
}

// properties reads what is between < and >. As in MLIR, an entry that the op
// does not define is dropped.
func (p *Parser) properties(s *ir.State) {
	if s.Def.Dialect == nil {
		s.OpaqueProps = p.Attr()
		return
	}
	if p.Peek("{") {
		s.Attrs = p.entries(s.Attrs)
	} else if attr := p.Attr(); attr.Kind() == ir.DictAttr {
		s.Attrs = append(s.Attrs, attr.Entries()...)
	} else {
		p.FailAt(s.Loc.Pos, "'%s' needs a dictionary as its properties, but has %v", s.Def.Name, attr)
	}
	acceptOlderSpellings(s)
	s.Attrs = slices.DeleteFunc(s.Attrs, func(attr ir.Named) bool { return s.Def.PropIndex(attr.Name) < 0 })
}

// genericAttrs reads the attribute dictionary. Properties overrule it.
func (p *Parser) genericAttrs(s *ir.State) {
	if !p.Peek("{") {
		return
	}
	props := len(s.Attrs)
	s.Attrs = p.entries(s.Attrs)
	s.Attrs = append(s.Attrs, s.Attrs[:props]...)
	acceptOlderSpellings(s)
}

// acceptOlderSpellings takes what MLIR 22 still does: the old names of segment
// sizes, and flags as a dialect attribute where the op now keeps their number.
func acceptOlderSpellings(s *ir.State) {
	for i := range s.Attrs {
		switch attr := &s.Attrs[i]; {
		case attr.Name == "operand_segment_sizes" && s.Def.Traits&ir.SizedOperands != 0:
			attr.Name = ir.OperandSegments
		case attr.Name == "result_segment_sizes" && s.Def.Traits&ir.SizedResults != 0:
			attr.Name = ir.ResultSegments
		case attr.Value.Kind() == ir.DialectAttr && s.Def.PropIndex(attr.Name) >= 0:
			prop, params := &s.Def.Props[s.Def.PropIndex(attr.Name)], attr.Value.Def().Params
			if prop.Enum != nil && prop.Wrapper == nil && len(params) == 1 && params[0].Enum != nil &&
				slices.Equal(prop.Enum.Cases, params[0].Enum.Cases) {
				attr.Value = prop.Wrap(attr.Value.EnumValue())
			}
		}
	}
}

// AttrDict reads {name = value, ...} into s, if it is there.
func (p *Parser) AttrDict(s *ir.State) {
	if !p.Peek("{") {
		return
	}
	before := len(s.Attrs)
	s.Attrs = p.entries(s.Attrs)
	if s.Def != nil {
		acceptOlderSpellings(s)
	}
	for _, attr := range s.Attrs[:before] {
		if attr.Value != nil && slices.ContainsFunc(s.Attrs[before:], func(a ir.Named) bool { return a.Name == attr.Name }) {
			p.FailAt(s.Loc.Pos, "'%s' is given the attribute '%s' twice", s.Def.Name, attr.Name)
		}
	}
}

// AttrDictWithKeyword reads `attributes {...}` into s, if it is there.
func (p *Parser) AttrDictWithKeyword(s *ir.State) {
	if p.Accept("attributes") {
		if !p.Peek("{") {
			p.Expected("'{'")
		}
		p.AttrDict(s)
	}
}

// NamedResults counts the results that the op being read is given names for.
func (p *Parser) NamedResults() int { return p.states[p.openOps-1].named }
