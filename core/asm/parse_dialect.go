package asm

import (
	"iter"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// symbol is a dialect's type or attribute, written !dialect.body or !dialect<body>.
type symbol struct {
	pos        diag.Pos
	dialect    string
	start, end int // of the body
}

func (p *Parser) atAlias() bool {
	return !strings.Contains(p.at.tok.Text, ".") && p.byteAt(p.tokenEnd()) != '<'
}

// symbol skips a dialect's type or attribute, and returns where its body is.
func (p *Parser) symbol() symbol {
	name, end := p.at.tok.Text[1:], p.tokenEnd()
	s := symbol{pos: p.Pos(), dialect: ir.DialectOf(name)}
	if p.byteAt(end) == '<' {
		end = p.skipBrackets(end)
	}
	s.start, s.end = p.at.start+len(s.dialect)+2, end
	if s.dialect == name {
		s.end--
	}
	p.lexFrom(end)
	return s
}

// skipBrackets returns the offset after the bracket that matches the one at i.
func (p *Parser) skipBrackets(i int) int {
	open := make([]int, 0, 16)
	for ; i < len(p.text); i++ {
		switch c := p.text[i]; c {
		case '"':
			i = p.scanString(i) - 1
		case '-':
			if p.byteAt(i+1) == '>' {
				i++
			}
		case '<', '[', '(', '{':
			open = append(open, i)
		case '>', ']', ')', '}':
			if c != closerOf(p.text[open[len(open)-1]]) {
				panic(p.unclosed(open[len(open)-1], i))
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				return i + 1
			}
		}
	}
	panic(p.unclosed(open[len(open)-1], len(p.text)-1))
}

func closerOf(bracket byte) byte { return ">])}"[strings.IndexByte("<[({", bracket)] }

func (p *Parser) unclosed(bracket, at int) *diag.Error {
	return diag.Errorf(diag.At(at), "expected '%c' by here", closerOf(p.text[bracket])).Notef(diag.At(bracket), "to close this")
}

// inBody runs parse on the body of s, which it must use up.
func (p *Parser) inBody(s symbol, parse func()) {
	after, text := p.at, p.text
	p.text = text[:s.end]
	p.lexFrom(s.start)
	parse()
	if p.at.tok.Kind != TokEOF {
		p.ExpectedHere("nothing more in this type or attribute")
	}
	p.at, p.text = after, text
}

// opaqueBody returns the body of a symbol of a dialect that is not known.
func (p *Parser) opaqueBody(s symbol, hint string) string {
	if s.dialect == "" || classes[s.dialect[0]]&isLetter == 0 || span(s.dialect, 0, inIdent) < len(s.dialect) {
		p.FailAt(s.pos, "'%s' cannot be the name of a dialect", s.dialect)
	}
	p.checkUnregistered(s.pos, s.dialect, hint)
	return p.text[s.start:s.end]
}

// mnemonic reads the name that a body starts with, and returns its definition.
func (p *Parser) mnemonic(d *ir.Dialect, what string, lookUp func(string) *ir.DataDef, names iter.Seq[string]) *ir.DataDef {
	pos, name := p.Pos(), d.Name+"."+p.Keyword()
	def := lookUp(name)
	if def == nil && isUnpublished(name) {
		panic(diag.New(diag.Unsupported, pos, "the %s '%s' belongs to MLIR's own tests, which are not supported", what, name))
	}
	if def == nil {
		p.FailAt(pos, "dialect '%s' has no %s '%s'%s", d.Name, what, name, diag.DidYouMean(name, names))
	}
	return def
}

func (p *Parser) extendedType() (t *ir.Type) {
	if p.atAlias() {
		return p.useAlias().typ
	}
	name := p.at.tok.Text[1:]
	s := p.symbol()
	d := ir.LookupDialect(s.dialect)
	if d == nil {
		return ir.OpaqueTypeOf(s.dialect, p.opaqueBody(s, suggestDialect(name, ir.LookupType)))
	}
	p.inBody(s, func() { t = p.DialectType(d) })
	return t
}

// DialectType reads a type of dialect d without the `!dialect.` in front.
func (p *Parser) DialectType(d *ir.Dialect) *ir.Type {
	p.Enter()
	defer p.Leave()
	if parse := ParseTypeHook.For(d); parse != nil {
		if t := parse(p); t != nil {
			return t
		}
	}
	return p.TypeBody(p.mnemonic(d, "type", ir.LookupType, d.TypeNames()))
}

func (p *Parser) extendedAttr(t *ir.Type) (attr *ir.Attr) {
	if p.atAlias() {
		pos := p.Pos()
		return p.checkAttrType(pos, p.useAlias().attr, t)
	}
	name, start := p.at.tok.Text[1:], p.at.start
	s := p.symbol()
	text, own := p.text[start:p.at.prevEnd], t
	if p.Accept(":") {
		own = p.Type()
	}
	cacheable, aliasBytes := own == nil && p.inData == 0, p.aliasBytes
	if cached := p.attrByText[text]; cached != nil && cacheable {
		return cached
	}
	if d := ir.LookupDialect(s.dialect); d != nil {
		p.inBody(s, func() { attr = p.dialectAttr(d, own) })
	} else {
		if own == ir.None {
			own = nil
		}
		attr = ir.OpaqueAttrOf(s.dialect, p.opaqueBody(s, suggestDialect(name, ir.LookupAttr)), own)
	}
	if cacheable && p.aliasBytes == aliasBytes {
		put(&p.attrByText, text, attr)
	}
	return p.checkAttrType(s.pos, attr, t)
}

func (p *Parser) checkAttrType(pos diag.Pos, attr *ir.Attr, t *ir.Type) *ir.Attr {
	if own := attr.Type(); t != nil && t != ir.None && own != nil && own != t &&
		attr.Kind() != ir.TypeAttr && attr.Kind() != ir.DenseArrayAttr {
		p.FailAt(pos, "expected an attribute of type %v, but found one of type %v", t, own)
	}
	return attr
}

func (p *Parser) dialectAttr(d *ir.Dialect, t *ir.Type) *ir.Attr {
	if parse := ParseAttrHook.For(d); parse != nil {
		if attr := parse(p, t); attr != nil {
			return attr
		}
	}
	return p.AttrBody(p.mnemonic(d, "attribute", ir.LookupAttr, d.AttrNames()), t)
}

// StrippedType reads a type of def without its `!dialect.mnemonic`, or else in
// full or by an alias.
func (p *Parser) StrippedType(def *ir.DataDef) *ir.Type {
	if p.at.tok.Kind != TokBang {
		return p.TypeBody(def)
	}
	pos, t := p.Pos(), p.Type()
	if t.Def() != def {
		p.FailAt(pos, "expected a type !%s, but found %v", def.Name, t)
	}
	return t
}

// StrippedAttr is StrippedType for an attribute, whose type t may be nil.
func (p *Parser) StrippedAttr(def *ir.DataDef, t *ir.Type) *ir.Attr {
	if p.at.tok.Kind != TokHash {
		return p.AttrBody(def, t)
	}
	pos, attr := p.Pos(), p.AttrOfType(t)
	if attr.Def() != def {
		p.FailAt(pos, "expected an attribute #%s, but found %v", def.Name, attr)
	}
	return attr
}

// TypeBody reads and verifies what follows the mnemonic of a type of def.
func (p *Parser) TypeBody(def *ir.DataDef) *ir.Type {
	pos, t := p.Pos(), def.Type(p.params(def)...)
	p.VerifyData(pos, def, t.Params())
	return t
}

// AttrBody is TypeBody for an attribute, whose type t may be nil.
func (p *Parser) AttrBody(def *ir.DataDef, t *ir.Type) *ir.Attr {
	pos, params := p.Pos(), p.params(def)
	for i := range def.Params {
		if !def.Params[i].SelfType {
			continue
		}
		params = append(params, make([]*ir.Attr, max(0, i+1-len(params)))...)
		if params[i] == nil && t != nil {
			params[i] = ir.OfType(t)
		} else if params[i] == nil && def.Params[i].Default == nil {
			params[i] = ir.OfType(ir.None)
		}
	}
	attr := def.Attr(params...)
	p.VerifyData(pos, def, attr.Elems())
	return attr
}

func (p *Parser) params(def *ir.DataDef) []*ir.Attr {
	parse := ParseDataHook.For(def)
	if parse == nil {
		if len(def.Params) > 0 {
			panic(diag.New(diag.Unsupported, p.Pos(), "the syntax of '%s' is not supported", def.Name))
		}
		return nil
	}
	p.Enter()
	p.inData++
	params := parse(p)
	p.inData--
	p.Leave()
	return params
}

// VerifyData fails at pos unless def accepts the parameters.
func (p *Parser) VerifyData(pos diag.Pos, def *ir.DataDef, params []*ir.Attr) {
	if verify := VerifyDataHook.For(def); verify != nil {
		if err := verify(params); err != nil {
			fault := diag.From(err)
			fault.Pos = pos
			panic(fault)
		}
	}
}
