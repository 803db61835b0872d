package iface

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// The attributes of a function-like op that its signature spells.
const (
	FunctionType = "function_type"
	ArgAttrs     = "arg_attrs"
	ResAttrs     = "res_attrs"
)

// Header is a parsed signature: (%a: t {attrs}, ...) -> (u {attrs}).
type Header struct {
	// Args have no names in a declaration.
	Args        []asm.Argument
	Variadic    bool
	Results     []*ir.Type
	ResultAttrs []*ir.Attr
}

// ParseHeader reads a signature. A `...` may end its arguments if variadic is set.
func ParseHeader(p *asm.Parser, variadic bool) (h Header) {
	p.List("(", ")", func() {
		if h.Variadic {
			p.Failf("'...' must be the last argument")
		}
		if h.Variadic = variadic && p.Accept("..."); h.Variadic {
			return
		}
		if len(h.Args) > 0 && p.AtOperand() != (h.Args[0].Name != "") {
			p.Failf("either all the arguments have names, or none has")
		}
		if p.AtOperand() {
			h.Args = append(h.Args, p.Argument(asm.WithType|asm.WithAttrs))
		} else {
			h.Args = append(h.Args, asm.Argument{Type: p.Type(), Attrs: optionalDict(p), Loc: p.TrailingLoc(p.Loc())})
		}
	})
	if p.Accept("->") {
		h.Results, h.ResultAttrs = ParseResults(p)
	}
	return h
}

// ParseResults reads one type, or types with attributes in parentheses.
func ParseResults(p *asm.Parser) (types []*ir.Type, attrs []*ir.Attr) {
	if !p.Peek("(") {
		return ir.List(p.Type()), nil
	}
	p.List("(", ")", func() { types, attrs = append(types, p.Type()), append(attrs, optionalDict(p)) })
	return types, attrs
}

func optionalDict(p *asm.Parser) *ir.Attr {
	if p.Peek("{") {
		return p.Attr()
	}
	return nil
}

// Inputs returns the types of the arguments.
func (h Header) Inputs() []*ir.Type {
	return ir.Each(h.Args, func(arg asm.Argument) *ir.Type { return arg.Type })
}

// SetAttrs gives s the attributes of the arguments and results.
func (h Header) SetAttrs(s *ir.State) {
	if attrs := DictArray(ir.Each(h.Args, func(arg asm.Argument) *ir.Attr { return arg.Attrs })); attrs != nil {
		s.Set(ArgAttrs, attrs)
	}
	if attrs := DictArray(h.ResultAttrs); attrs != nil {
		s.Set(ResAttrs, attrs)
	}
}

// ParseBody reads the function's region, if it has one.
func (h Header) ParseBody(p *asm.Parser, s *ir.State) {
	body := s.AddRegion()
	if start := p.Pos(); p.Peek("{") {
		if p.Region(body, h.Args...); body.IsEmpty() {
			p.FailAt(start, "a function's body cannot be empty; a declaration has no braces")
		}
	}
}

// DictArray returns dictionaries, of which any may be nil, as an array. It
// returns nil if all are empty.
func DictArray(dicts []*ir.Attr) *ir.Attr {
	if !slices.ContainsFunc(dicts, func(dict *ir.Attr) bool { return len(dict.Elems()) > 0 }) {
		return nil
	}
	return ir.ArrayOf(dicts, func(dict *ir.Attr) *ir.Attr { return ir.Dict(dict.Entries()...) })
}

// DictAt returns dictionary i of an array such as ArgAttrs, or nil.
func DictAt(array *ir.Attr, i int) *ir.Attr {
	if i < len(array.Elems()) {
		return array.Elems()[i]
	}
	return nil
}

// ParseFunction reads `private @name(...) -> ... attributes {...} {...}`.
func ParseFunction(p *asm.Parser, s *ir.State) {
	if visibility := p.Token().Text; p.Accept("public") || p.Accept("private") || p.Accept("nested") {
		s.Set(ir.SymVisibility, ir.String(visibility))
	}
	s.Set(ir.SymName, ir.String(p.SymbolName()))
	h := ParseHeader(p, false)
	s.Set(FunctionType, ir.OfType(ir.Function(h.Inputs(), h.Results)))
	var listed ir.State
	start := p.Pos()
	p.AttrDictWithKeyword(&listed)
	for _, attr := range listed.Attrs {
		if attr.Name == ir.SymName || attr.Name == ir.SymVisibility || attr.Name == FunctionType {
			p.FailAt(start, "'%s' follows from the signature, and cannot be listed here", attr.Name)
		}
		s.Set(attr.Name, attr.Value)
	}
	h.SetAttrs(s)
	h.ParseBody(p, s)
}

// PrintFunction writes what ParseFunction reads.
func PrintFunction(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	if visibility := op.Attr(ir.SymVisibility); visibility != nil {
		p.Text(visibility.Text())
		p.Text(" ")
	}
	p.SymbolName(op.SymbolName())
	PrintHeader(p, op, false)
	PrintFunctionAttrs(p, op, ir.SymVisibility)
	PrintBody(p, op)
}

// PrintHeader writes a function's signature.
func PrintHeader(p *asm.Printer, op *ir.Op, variadic bool) {
	inputs, results := Signature(op)
	p.Text("(")
	for i, t := range inputs {
		if i > 0 {
			p.Text(", ")
		}
		if attrs := DictAt(op.Attr(ArgAttrs), i); op.Body() != nil {
			p.Argument(op.Body().Arg(i), attrs)
		} else {
			p.Type(t)
			p.AttrDict(attrs.Entries())
		}
	}
	if variadic && len(inputs) > 0 {
		p.Text(", ")
	}
	if variadic {
		p.Text("...")
	}
	p.Text(")")
	if len(results) > 0 {
		p.Text(" -> ")
		PrintResults(p, results, op.Attr(ResAttrs))
	}
}

// PrintResults writes what ParseResults reads. attrs is an array of dictionaries, or nil.
func PrintResults(p *asm.Printer, types []*ir.Type, attrs *ir.Attr) {
	if DictArray(attrs.Elems()) == nil {
		p.ResultTypes(types)
		return
	}
	p.Text("(")
	for i, t := range types {
		if i > 0 {
			p.Text(", ")
		}
		p.Type(t)
		p.AttrDict(DictAt(attrs, i).Entries())
	}
	p.Text(")")
}

// PrintFunctionAttrs writes the attributes that the name and signature do not.
func PrintFunctionAttrs(p *asm.Printer, op *ir.Op, elided ...string) {
	p.AttrDictWithKeyword(op.Attrs(), append(elided, ir.SymName, FunctionType, ArgAttrs, ResAttrs)...)
}

// PrintBody writes a function's region, if it has one.
func PrintBody(p *asm.Printer, op *ir.Op) {
	if op.Body() != nil {
		p.Text(" ")
		p.Region(op.Region(0), asm.NoEntryArgs)
	}
}
