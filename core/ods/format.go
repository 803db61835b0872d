package ods

import (
	"slices"
	"strings"
	"sync"

	"mlirplay/core/ir"
)

// format is a compiled declarative syntax.
type format struct {
	*spec
	elements []*element
	// slots counts the spec's fields, and those that only this format has.
	slots int
	// shown marks the fields that the format spells out, and typed those whose
	// types it does, by slot.
	shown, typed []bool
	// wholes holds the `operands`, `results`, `regions` and `successors` fields.
	wholes      [successorRole + 1]*field
	hasPropDict bool
	// steps give types to the operands and results that are not typed.
	steps  []link
	infers bool
	frames sync.Pool
}

var formatHook = ir.NewHook[*format]()

type elementKind uint8

const (
	literalElement elementKind = iota
	spaceElement               // text is "", " " or "\n"
	variableElement
	typeElement
	functionalElement // children are the two typeElements
	attrDictElement   // text is set if it has a keyword
	propDictElement
	customElement   // children are the arguments
	constantElement // a quoted argument of a customElement
	groupElement    // children, or else others
	anyOrderElement // children are clauses
	clauseElement
	paramsElement
	structElement
)

type element struct {
	kind      elementKind
	text      string
	field     *field
	directive *Directive
	children  []*element
	others    []*element
	// anchor is the element whose presence selects a group's children, or, if
	// inverted, its others.
	anchor   *element
	inverted bool
	// implied is set on a unit attribute that its group or clause stands for.
	implied   bool
	isRef     bool // a directive only looks at it
	qualified bool
	space     bool // a space is printed first
}

// formatReader turns format text into elements.
type formatReader struct {
	*format
	rest   string
	anchor *element // the last one read
	inRef  bool
}

func (s *spec) compile(text string) *format {
	f := &format{spec: s, slots: len(s.fields)}
	f.shown, f.typed = make([]bool, f.slots+len(f.wholes)), make([]bool, f.slots+len(f.wholes))
	r := &formatReader{format: f, rest: text}
	f.elements = r.sequence()
	(&spacing{wanted: true, inData: s.row.word == "data"}).sequence(f.elements)
	return f
}

func (r *formatReader) accept(punctuation string) (ok bool) {
	r.rest, ok = strings.CutPrefix(strings.TrimLeft(r.rest, " "), punctuation)
	return ok
}

func (r *formatReader) until(end string) (text string) {
	text, r.rest, _ = strings.Cut(r.rest, end)
	return text
}

func (r *formatReader) word() string {
	end := strings.IndexAny(r.rest+" ", " `()<>,^|?$:")
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

// sequence reads elements up to a closing bracket, a bar or the end.
func (r *formatReader) sequence() (elements []*element) {
	for r.accept(","); r.rest != "" && r.rest[0] != ')' && r.rest[0] != '|'; r.accept(",") {
		if r.accept(""); r.rest == "" {
			break
		}
		e := r.element()
		if elements = append(elements, e); r.accept("^") {
			r.anchor = e
		}
	}
	return elements
}

func (r *formatReader) bracketed() []*element {
	r.accept("(")
	defer r.accept(")")
	return r.sequence()
}

func (r *formatReader) element() *element {
	switch {
	case r.accept("`"):
		text := strings.ReplaceAll(r.until("`"), `\n`, "\n")
		if strings.TrimSpace(text) == "" {
			return &element{kind: spaceElement, text: text}
		}
		return &element{kind: literalElement, text: text}
	case r.accept(`"`):
		return &element{kind: constantElement, text: r.until(`"`)}
	case r.accept("$"):
		return r.variable(r.field(r.word()))
	case r.rest[0] == '(':
		return r.group()
	}
	return r.directive(r.word())
}

func (r *formatReader) variable(f *field) *element {
	r.shown[f.slot] = r.shown[f.slot] || !r.inRef
	if f.syntax == "custom" {
		f.directive = r.findDirective(f.class)
	}
	return &element{kind: variableElement, field: f}
}

func (r *formatReader) findDirective(name string) *Directive {
	directive := findDirective(r.dialect, name)
	if directive == nil {
		r.lacks = append(r.lacks, "directive "+name)
	}
	return directive
}

func (r *formatReader) group() *element {
	outer := r.anchor
	r.anchor = nil
	e := &element{kind: groupElement, children: r.bracketed()}
	e.inverted = r.anchor == nil
	if r.accept(":") {
		e.others = r.bracketed()
	}
	r.accept("?")
	e.anchor, r.anchor = r.anchor, outer
	e.anchor.implied = e.anchor.isUnit() && e.anchor != firstToken(e.children)
	return e
}

func (e *element) isUnit() bool { return e.kind == variableElement && e.field.class == "unit" }

// firstToken returns the first element that is not white space.
func firstToken(elements []*element) *element {
	return elements[max(0, slices.IndexFunc(elements, func(e *element) bool { return e.kind != spaceElement }))]
}

func (r *formatReader) directive(name string) *element {
	switch name {
	case "attr-dict":
		return &element{kind: attrDictElement}
	case "attr-dict-with-keyword":
		return &element{kind: attrDictElement, text: "attributes"}
	case "prop-dict":
		r.hasPropDict = true
		return &element{kind: propDictElement}
	case "operands", "results", "regions", "successors":
		return r.variable(r.whole(role(slices.Index(roleNames[:], strings.TrimSuffix(name, "s")))))
	case "type":
		return r.types()[0]
	case "functional-type":
		return &element{kind: functionalElement, children: r.types()}
	case "qualified":
		e := r.bracketed()[0]
		e.qualified = true
		return e
	case "ref":
		r.inRef = true
		e := r.bracketed()[0]
		r.inRef, e.isRef = false, true
		return e
	case "custom":
		r.accept("<")
		return &element{kind: customElement, directive: r.findDirective(r.until(">")), children: r.bracketed()}
	case "oilist":
		return r.anyOrder()
	case "params":
		return r.params()
	case "struct":
		e := &element{kind: structElement, children: r.bracketed()}
		if e.children[0].kind == paramsElement {
			e.children = e.children[0].children
		}
		return e
	}
	panic("the op table has an unknown directive: " + name + r.rest)
}

func (r *formatReader) whole(role role) *field {
	if r.wholes[role] == nil {
		r.wholes[role] = &field{role: role, index: whole, slot: r.slots, arity: ir.Variadic}
		r.slots++
	}
	return r.wholes[role]
}

func (r *formatReader) types() []*element {
	isRef := r.inRef
	r.inRef = true // naming an operand's type does not show the operand
	elements := r.bracketed()
	r.inRef = isRef
	for _, e := range elements {
		e.kind = typeElement
		r.typed[e.field.slot] = r.typed[e.field.slot] || !isRef
	}
	return elements
}

func (r *formatReader) anyOrder() *element {
	e := &element{kind: anyOrderElement}
	for more := r.accept("("); more; more = r.accept("|") {
		clause := &element{kind: clauseElement, children: r.sequence()}
		if last := clause.children[len(clause.children)-1]; len(clause.children) == 2 && last.isUnit() {
			last.implied = true
		}
		e.children = append(e.children, clause)
	}
	r.accept(")")
	return e
}

func (r *formatReader) params() *element {
	e := &element{kind: paramsElement}
	for i, clause := range slices.Collect(r.row.each("param")) {
		if !clause.has("self-type") {
			e.children = append(e.children, r.variable(r.fields[i]))
		}
	}
	return e
}
