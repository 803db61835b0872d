package ods

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// reader parses one op, type or attribute by its format.
type reader struct {
	*format
	p     *asm.Parser
	state *ir.State // nil for a type or attribute
	start diag.Pos
	slots []Slot
}

func (f *format) newReader(p *asm.Parser, state *ir.State) *reader {
	r, _ := f.frames.Get().(*reader)
	if r == nil {
		r = &reader{format: f, slots: make([]Slot, f.slots)}
	}
	r.p, r.state, r.start = p, state, p.Pos()
	for i := range r.slots {
		slot := &r.slots[i]
		slot.Operands, slot.Types = slot.operandRoom[:0], slot.typeRoom[:0]
	}
	for _, part := range f.roles[regionRole] {
		if part.arity == ir.One {
			r.slots[part.slot].Regions = []*ir.Region{{}}
		}
	}
	return r
}

func (r *reader) release() {
	clear(r.slots)
	r.p, r.state = nil, nil
	r.frames.Put(r)
}

func (f *format) parseData(p *asm.Parser) []*ir.Attr {
	r := f.newReader(p, nil)
	r.sequence(f.elements)
	params := make([]*ir.Attr, len(f.fields))
	for i := range params {
		params[i] = r.slots[i].Attr
	}
	r.release()
	return params
}

func (f *format) parseOp(p *asm.Parser, state *ir.State) {
	r := f.newReader(p, state)
	r.start = state.Loc.Pos
	r.sequence(f.elements)
	r.deriveTypes()
	r.gatherAttrs()
	r.gatherOperands()
	r.gatherRest()
	if f.infers {
		r.inferResults()
	}
	r.release()
}

func (r *reader) sequence(elements []*element) {
	for _, e := range elements {
		r.element(e)
	}
}

func (r *reader) element(e *element) {
	switch e.kind {
	case literalElement:
		r.p.Expect(e.text)
	case variableElement:
		r.variable(e, e.field.arity != ir.One && (r.state != nil || e.field.list))
	case typeElement:
		r.types(e)
	case functionalElement:
		r.slots[e.children[0].field.slot].Types, r.slots[e.children[1].field.slot].Types = r.p.FunctionalType()
	case attrDictElement:
		r.attrDict(e)
	case propDictElement:
		if r.p.Accept("<") {
			r.p.AttrDict(r.state)
			r.p.Expect(">")
		}
	case customElement:
		r.custom(e)
	case groupElement:
		r.group(e)
	case anyOrderElement:
		r.anyOrder(e)
	case paramsElement:
		r.params(e)
	case structElement:
		r.structure(e)
	}
}

func (r *reader) attrDict(e *element) {
	start := r.p.Pos()
	if e.text != "" {
		r.p.AttrDictWithKeyword(r.state)
	} else {
		r.p.AttrDict(r.state)
	}
	if r.p.Pos() == start {
		return
	}
	for _, f := range r.roles[attrRole] {
		if attr := r.state.Attr(f.name); attr != nil && !f.acceptsAttr(attr) {
			r.p.FailAt(start, "'%s' needs the attribute '%s' to be %s, but it is %v", r.state.Def.Name, f.name, f.expectation(), attr)
		}
	}
}

// variable reads a field, or nothing if it is optional and does not start here.
func (r *reader) variable(e *element, optional bool) {
	p, f, slot := r.p, e.field, &r.slots[e.field.slot]
	switch {
	case e.implied:
		slot.Attr = ir.Unit
	case f.role == attrRole:
		if !optional || f.startsHere(p) {
			slot.Attr = f.parse(p, e.qualified)
		}
	case f.nested != "":
		r.nested(func() { slot.Operands = append(slot.Operands, p.Operand()) }, &slot.Sizes)
	case f.role == operandRole:
		for more := !optional || p.AtOperand(); more; more = r.continues(f) {
			slot.Operands = append(slot.Operands, p.Operand())
		}
	case f.role == successorRole:
		for more := !optional || p.Token().Kind == asm.TokBlock; more; more = r.continues(f) {
			slot.Successors = append(slot.Successors, p.Successor())
		}
	case f.arity == ir.One:
		if !optional || p.Peek("{") {
			r.region(slot.Regions[0])
		}
	default:
		for more := p.Peek("{"); more; more = r.continues(f) {
			slot.Regions = append(slot.Regions, r.region(&ir.Region{}))
		}
	}
}

func (r *reader) continues(f *field) bool { return f.arity == ir.Variadic && r.p.Accept(",") }

// nested reads (a, b), (c), and counts each group's items.
func (r *reader) nested(item func(), sizes *[]int64) {
	for more := r.p.Peek("("); more; more = r.p.Accept(",") {
		count := int64(0)
		r.p.List("(", ")", func() { item(); count++ })
		*sizes = append(*sizes, count)
	}
}

func (r *reader) region(region *ir.Region) *ir.Region {
	r.p.Region(region)
	if def := r.state.Def; def.Terminator != "" {
		region.EnsureTerminator(def.Terminator, r.state.Loc)
	} else if def.Traits&ir.SingleBlock != 0 && region.IsEmpty() {
		region.Append(&ir.Block{})
	}
	return region
}

func (r *reader) types(e *element) {
	p, f, slot := r.p, e.field, &r.slots[e.field.slot]
	switch {
	case f.nested != "":
		r.nested(func() { slot.Types = append(slot.Types, p.Type()) }, new([]int64))
	case f.arity == ir.One && f.strip != "" && !e.qualified:
		slot.Types = append(slot.Types, p.StrippedType(ir.LookupType(f.strip)))
	default:
		for more := f.arity != ir.Optional || p.AtType(); more; more = r.continues(f) {
			slot.Types = append(slot.Types, p.Type())
		}
	}
}

func (r *reader) custom(e *element) {
	args := make([]*Slot, len(e.children))
	for i, child := range e.children {
		if child.field != nil {
			args[i] = &r.slots[child.field.slot]
			if args[i].Name = child.field.name; r.state != nil && child.field.role == attrRole {
				args[i].prop = &r.state.Def.Props[child.field.index]
			}
		} else if args[i] = (&Slot{}); child.kind == constantElement {
			args[i].Attr = ir.String(child.text)
		}
	}
	e.directive.Parse(r.p, args)
	for i, child := range e.children {
		if child.kind == attrDictElement {
			r.state.Attrs = append(r.state.Attrs, args[i].Attr.Entries()...)
		}
	}
}

func (r *reader) group(e *element) {
	first, start := firstToken(e.children), r.p.Pos()
	switch first.kind {
	case literalElement:
		r.p.Accept(first.text)
	case variableElement:
		r.variable(first, true)
	case paramsElement, structElement:
		if first.kind == paramsElement && first.children[0].field.startsHere(r.p) || r.p.Token().Kind == asm.TokIdent {
			r.element(first)
		}
	default:
		r.element(first)
	}
	if r.p.Pos() == start {
		r.sequence(e.others)
		return
	}
	for _, child := range e.children[slices.Index(e.children, first)+1:] {
		if child.kind == variableElement && child.field.role == attrRole && !child.field.list {
			r.variable(child, false)
		} else {
			r.element(child)
		}
	}
}

func (r *reader) anyOrder(e *element) {
	var seen []*element
	for {
		next := slices.IndexFunc(e.children, func(clause *element) bool { return r.p.Peek(clause.children[0].text) })
		if next < 0 {
			return
		}
		clause := e.children[next]
		if slices.Contains(seen, clause) {
			r.p.Failf("'%s' is given twice", clause.children[0].text)
		}
		seen = append(seen, clause)
		for _, child := range clause.children {
			if child.kind == variableElement && child.field.role == attrRole {
				r.variable(child, false)
			} else {
				r.element(child)
			}
		}
	}
}

func isRequired(e *element) bool { return e.parameter().arity == ir.One }

// parameter returns the field that a member of a struct stands for.
func (e *element) parameter() *field {
	if e.kind == customElement {
		return e.children[0].field
	}
	return e.field
}

func (r *reader) params(e *element) {
	for i, child := range e.children {
		if i > 0 && !r.p.Peek(",") && !slices.ContainsFunc(e.children[i:], isRequired) {
			return
		}
		if i > 0 {
			r.p.Expect(",")
		}
		r.variable(child, !isRequired(child))
	}
}

// structure reads `name = value` pairs in any order.
func (r *reader) structure(e *element) {
	rest := slices.Clone(e.children)
	// With no optional member, a comma after the last belongs to what follows.
	greedy := slices.ContainsFunc(rest, func(member *element) bool { return !isRequired(member) })
	for more := r.p.Token().Kind == asm.TokIdent; more; more = (greedy || len(rest) > 0) && r.p.Accept(",") {
		start, name := r.p.Pos(), r.p.Keyword()
		i := slices.IndexFunc(rest, func(member *element) bool { return member.parameter().name == name })
		if i < 0 {
			names := ir.Each(rest, func(member *element) string { return member.parameter().name })
			r.p.FailAt(start, "'%s' is unknown or given twice; expected %s", name, joinWords(names, "or"))
		}
		r.p.Expect("=")
		if member := rest[i]; member.kind == customElement {
			r.custom(member)
		} else {
			r.variable(member, false)
		}
		rest = slices.Delete(rest, i, i+1)
	}
	if missing := slices.IndexFunc(rest, isRequired); missing >= 0 {
		r.p.Expected("'" + rest[missing].parameter().name + " = ...'")
	}
}
