package ods

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// writer prints one op, type or attribute by its format.
type writer struct {
	*format
	p     *asm.Printer
	op    *ir.Op // nil for a type or attribute
	attrs []*ir.Attr
}

func (f *format) printOp(p *asm.Printer, op *ir.Op) {
	writer{f, p, op, op.Props()}.sequence(f.elements)
}

func (f *format) printData(p *asm.Printer, params []*ir.Attr) {
	writer{f, p, nil, params}.sequence(f.elements)
}

func (w writer) sequence(elements []*element) {
	for _, e := range elements {
		w.element(e)
	}
}

func (w writer) element(e *element) {
	if e.implied || w.op == nil && e.kind == variableElement && w.attrs[e.field.index] == nil {
		return
	}
	if e.space {
		w.p.Text(" ")
	}
	switch e.kind {
	case literalElement, spaceElement:
		if e.text == "\n" {
			w.p.Newline()
		} else {
			w.p.Text(e.text)
		}
	case variableElement:
		w.variable(e)
	case typeElement:
		w.types(e)
	case functionalElement:
		w.p.FunctionalType(ir.TypesOf(e.children[0].field.values(w.op)), ir.TypesOf(e.children[1].field.values(w.op)))
	case attrDictElement, propDictElement:
		w.dictionary(e)
	case customElement:
		e.directive.Print(w.p, w.op, ir.Each(e.children, w.slot))
	case groupElement:
		if w.present(e.anchor) != e.inverted {
			w.sequence(e.children)
		} else {
			w.sequence(e.others)
		}
	case anyOrderElement:
		for _, clause := range e.children {
			if w.present(clause) {
				w.sequence(clause.children)
			}
		}
	case paramsElement, structElement:
		w.members(e)
	}
}

// present reports whether an element has anything to show beyond defaults.
func (w writer) present(e *element) bool {
	f := e.field
	switch {
	case e.isRef:
		return false
	case f == nil:
		return slices.ContainsFunc(e.children, w.present)
	case f.role == attrRole:
		attr := w.attrs[f.index]
		return attr != nil && attr != f.fallback && (!f.list || f.arity == ir.One || len(attr.Elems()) > 0)
	case f.role == regionRole:
		regions := portion(f, w.op.Regions())
		return len(regions) > 0 && (f.arity == ir.Variadic || !regions[0].IsEmpty())
	case f.role == successorRole:
		return len(portion(f, w.op.Successors())) > 0
	case f.nested != "":
		return len(w.op.Attr(f.nested).Ints()) > 0
	}
	return len(f.values(w.op)) > 0
}

func (w writer) variable(e *element) {
	switch f := e.field; f.role {
	case attrRole:
		if attr := w.attrs[f.index]; attr != nil {
			f.print(w.p, attr, e.qualified)
		} else if f.fallback != nil {
			f.print(w.p, f.fallback, e.qualified)
		}
	case regionRole:
		asm.Commas(w.p, portion(f, w.op.Regions()), w.region)
	case successorRole:
		asm.Commas(w.p, portion(f, w.op.Successors()), w.p.Successor)
	default:
		w.values(f, (*asm.Printer).Value)
	}
}

func (w writer) types(e *element) {
	if f := e.field; f.arity == ir.One && f.strip != "" && !e.qualified {
		w.p.StrippedType(f.values(w.op)[0].Type())
	} else {
		w.values(f, func(p *asm.Printer, v *ir.Value) { p.Type(v.Type()) })
	}
}

func (w writer) values(f *field, show func(*asm.Printer, *ir.Value)) {
	list := func(values []*ir.Value) {
		for i, v := range values {
			if i > 0 {
				w.p.Text(", ")
			}
			show(w.p, v)
		}
	}
	values := f.values(w.op)
	if f.nested == "" {
		list(values)
		return
	}
	asm.Commas(w.p, w.op.Attr(f.nested).Ints(), func(size int64) {
		w.p.Text("(")
		list(values[:size])
		w.p.Text(")")
		values = values[size:]
	})
}

func (w writer) region(region *ir.Region) {
	var flags asm.RegionFlags
	if w.op.Def.Terminator != "" && !region.IsEmpty() {
		if last := region.Entry().Last(); last != nil && len(last.Operands())+len(last.Results())+len(last.Attrs()) == 0 {
			flags = asm.NoTerminators
		}
	}
	w.p.Region(region, flags)
}

// unshown returns the attributes that a dictionary has to list.
func (w writer) unshown(e *element) []ir.Named {
	var attrs []ir.Named
	if (e.kind == propDictElement) == w.hasPropDict {
		for i, f := range w.roles[attrRole] {
			if attr := w.attrs[i]; attr != nil && attr != f.fallback && !w.shown[f.slot] && !w.implies(f) {
				attrs = append(attrs, ir.With(f.name, attr))
			}
		}
	}
	if extra := w.op.Discardable(); extra != nil && e.kind == attrDictElement {
		return ir.Dict(append(attrs, extra.Entries()...)...).Entries()
	}
	return attrs
}

// implies reports whether the rest of the syntax says what a native field holds.
func (f *format) implies(attr *field) bool {
	if all := f.wholes[operandRole]; attr.name == ir.OperandSegments {
		return all == nil || !f.shown[all.slot]
	}
	return attr.name == ir.ResultSegments && f.wholes[resultRole] == nil || attr.native && !f.hasPropDict
}

func (w writer) dictionary(e *element) {
	switch attrs := w.unshown(e); {
	case len(attrs) == 0 && e.kind == propDictElement:
		w.p.Text(" ")
	case len(attrs) == 0:
	case e.kind == propDictElement:
		w.p.Text(" <")
		w.p.Attr(ir.Dict(attrs...))
		w.p.Text(">")
	case e.text != "":
		w.p.AttrDictWithKeyword(attrs)
	default:
		w.p.AttrDict(attrs)
	}
}

// slot fills in an argument of a directive.
func (w writer) slot(e *element) *Slot {
	f := e.field
	switch {
	case e.kind == constantElement:
		return &Slot{Attr: ir.String(e.text)}
	case f == nil:
		return &Slot{Attr: ir.Dict(w.op.Attrs()...)}
	case f.role == attrRole:
		return &Slot{Name: f.name, Attr: w.attrs[f.index]}
	case f.role == regionRole:
		return &Slot{Regions: portion(f, w.op.Regions())}
	case f.role == successorRole:
		return &Slot{Successors: portion(f, w.op.Successors())}
	}
	slot := &Slot{Name: f.name, Values: f.values(w.op)}
	slot.Types = slot.typeRoom[:0]
	for _, v := range slot.Values {
		slot.Types = append(slot.Types, v.Type())
	}
	if f.nested != "" {
		slot.Sizes = w.op.Attr(f.nested).Ints()
	}
	return slot
}

// members prints the parameters in `params` or `struct`.
func (w writer) members(e *element) {
	separator := ""
	for _, member := range e.children {
		if !isRequired(member) && !w.present(member) {
			continue
		}
		w.p.Text(separator)
		separator = ", "
		if e.kind == structElement {
			w.p.Text(member.parameter().name)
			w.p.Text(" = ")
		}
		w.element(member)
	}
}
