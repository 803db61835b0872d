package asm

import (
	"slices"

	"mlirplay/core/ir"
)

// Type writes a type, or its alias.
func (p *Printer) Type(t *ir.Type) {
	switch {
	case t == nil:
		p.Text("<<NULL TYPE>>")
	case t.Kind() <= ir.NoneType:
		p.scalarType(t)
	case p.finder != nil:
		p.visitType(t)
	default:
		if text, known := p.spellings[t]; known {
			p.Text(text)
			return
		}
		start := len(p.out)
		if !p.TypeAlias(t) {
			p.compoundType(t)
		}
		if p.spellings != nil {
			p.spellings[t] = string(p.out[start:])
		}
	}
}

// TypeAlias writes t's alias if it has one, and reports whether it did.
func (p *Printer) TypeAlias(t *ir.Type) bool {
	if p.finder != nil {
		p.visitType(t)
		return true
	}
	alias := p.typeAliases[t]
	p.Text(alias)
	return alias != ""
}

func (p *Printer) scalarType(t *ir.Type) {
	switch t.Kind() {
	case ir.IntegerType:
		p.Text([...]string{ir.Signless: "i", ir.Signed: "si", ir.Unsigned: "ui"}[t.Sign()])
		p.Int(int64(t.Width()))
	case ir.FloatType:
		p.Text(t.Format().String())
	case ir.IndexType:
		p.Text("index")
	default:
		p.Text("none")
	}
}

func (p *Printer) compoundType(t *ir.Type) {
	switch t.Kind() {
	case ir.FunctionType:
		p.FunctionalType(t.Inputs(), t.Results())
	case ir.ComplexType:
		p.Text("complex<")
		p.Type(t.Part())
		p.Text(">")
	case ir.TupleType:
		p.Text("tuple<")
		p.Types(t.Members())
		p.Text(">")
	case ir.DialectType:
		p.dialectSymbol("!", t.Def().Dialect.Name, func() { p.DialectType(t) })
	case ir.OpaqueType:
		p.dialectSymbol("!", t.Params()[0].Text(), func() { p.Text(t.Params()[1].Text()) })
	default:
		p.shapedType(t)
	}
}

func (p *Printer) shapedType(t *ir.Type) {
	switch {
	case t.IsVector():
		p.Text("vector<")
	case t.IsTensor():
		p.Text("tensor<")
	default:
		p.Text("memref<")
	}
	if !t.IsRanked() {
		p.Text("*x")
	}
	for i, size := range t.Shape() {
		if t.Scalable()>>i&1 == 0 {
			p.Dimension(size)
			p.Text("x")
		} else {
			p.Text("[")
			p.Int(size)
			p.Text("]x")
		}
	}
	p.Type(t.Elem())
	for _, attr := range t.Params() {
		if attr == nil {
			continue
		}
		p.Text(", ")
		if t.IsTensor() {
			p.Attr(attr)
		} else {
			p.attr(attr, unlessDefault)
		}
	}
	p.Text(">")
}

// dialectSymbol writes !dialect.body, or !dialect<body> if that would not be
// read back whole.
func (p *Printer) dialectSymbol(sigil, dialect string, body func()) {
	p.Text(sigil)
	p.Text(dialect)
	dot := len(p.out)
	p.Text(".")
	body()
	text := p.out[dot+1:]
	name := slices.IndexFunc(text, func(c byte) bool { return classes[c]&inIdent == 0 || c == '$' })
	if len(text) == 0 || classes[text[0]]&isLetter == 0 || text[0] == '_' ||
		name >= 0 && (text[name] != '<' || text[len(text)-1] != '>') {
		p.out[dot] = '<'
		p.Text(">")
	}
}

// DialectType writes a dialect's type without the `!dialect.` in front.
func (p *Printer) DialectType(t *ir.Type) {
	def := t.Def()
	if custom := PrintTypeHook.For(def.Dialect); custom == nil || !custom(p, t) {
		p.Text(mnemonic(def))
		p.params(def, t.Params())
	}
}

func mnemonic(def *ir.DataDef) string { return def.Name[len(def.Dialect.Name)+1:] }

// params writes what follows a mnemonic, and reports whether there was anything.
func (p *Printer) params(def *ir.DataDef, params []*ir.Attr) bool {
	start := len(p.out)
	if custom := PrintDataHook.For(def); custom != nil {
		custom(p, params)
	}
	return len(p.out) > start
}

// StrippedType writes a dialect's type without its `!dialect.mnemonic`. It
// writes an alias if there is one, and the whole type if nothing would be left.
func (p *Printer) StrippedType(t *ir.Type) {
	if t.Kind() != ir.DialectType || !p.TypeAlias(t) && !p.params(t.Def(), t.Params()) {
		p.Type(t)
	}
}

// Types writes types with commas between them.
func (p *Printer) Types(types []*ir.Type) { Commas(p, types, p.Type) }

// ResultTypes writes what follows an arrow: one type, or any number in parentheses.
func (p *Printer) ResultTypes(types []*ir.Type) {
	if len(types) == 1 && !types[0].IsFunction() {
		p.Type(types[0])
		return
	}
	p.Text("(")
	p.Types(types)
	p.Text(")")
}

// ArrowTypes writes ` -> t` or ` -> (t, u)`, or nothing if there are no types.
func (p *Printer) ArrowTypes(types []*ir.Type) {
	if len(types) > 0 {
		p.Text(" -> ")
		p.ResultTypes(types)
	}
}

// FunctionalType writes (inputs) -> results.
func (p *Printer) FunctionalType(inputs, results []*ir.Type) {
	p.Text("(")
	p.Types(inputs)
	p.Text(") -> ")
	p.ResultTypes(results)
}
