package asm

import (
	"bytes"

	"mlirplay/core/ir"
	"mlirplay/core/num"
)

// typing says when an attribute's type is written after it.
type typing uint8

const (
	always        typing = iota
	unlessDefault        // not i64 for an integer, nor f64 for a float
	never
)

// Attr writes an attribute, or its alias.
func (p *Printer) Attr(a *ir.Attr) { p.attr(a, always) }

// AttrWithoutType is Attr without the trailing `: type`.
func (p *Printer) AttrWithoutType(a *ir.Attr) { p.attr(a, never) }

// StrippedAttr writes a dialect's attribute without its `#dialect.mnemonic`. It
// writes an alias if there is one, and the whole attribute if nothing would be left.
func (p *Printer) StrippedAttr(a *ir.Attr) {
	if a.Kind() != ir.DialectAttr || !p.AttrAlias(a) && !p.params(a.Def(), a.Elems()) {
		p.Attr(a)
	}
}

// AttrAlias writes a's alias if it has one, and reports whether it did.
func (p *Printer) AttrAlias(a *ir.Attr) bool {
	if p.finder != nil {
		p.visitAttr(a, always)
		return true
	}
	alias := p.attrAliases[a]
	p.Text(alias)
	return alias != ""
}

func (p *Printer) attr(a *ir.Attr, typed typing) {
	switch {
	case a == nil:
		p.Text("<<NULL ATTRIBUTE>>")
	case p.finder != nil:
		p.visitAttr(a, typed)
	case a.Kind() <= ir.SymbolRefAttr || !p.AttrAlias(a):
		p.attrInFull(a, typed)
	}
}

func (p *Printer) attrInFull(a *ir.Attr, typed typing) {
	if p.attrBody(a, typed) && typed != never && a.Type() != nil && a.Type() != ir.None {
		p.Text(" : ")
		p.Type(a.Type())
	}
}

// attrBody reports whether a's type, if it has one, should follow.
func (p *Printer) attrBody(a *ir.Attr, typed typing) bool {
	switch a.Kind() {
	case ir.IntegerAttr:
		p.number(a.Type(), a.Int())
		return a.Type() != ir.I1 && (typed == always || a.Type() != ir.I64)
	case ir.FloatAttr:
		start := len(p.out)
		p.number(a.Type(), a.Int())
		return typed == always || a.Type() != ir.F64 || bytes.HasPrefix(p.out[start:], []byte("0x"))
	case ir.StringAttr:
		p.Quoted(a.Text())
	case ir.DenseAttr, ir.DenseStringsAttr, ir.SparseAttr, ir.ResourceAttr:
		p.elements(a)
	case ir.DialectAttr:
		p.dialectSymbol("#", a.Def().Dialect.Name, func() { p.DialectAttr(a) })
	case ir.OpaqueAttr:
		p.dialectSymbol("#", a.Elems()[0].Text(), func() { p.Text(a.Elems()[1].Text()) })
	default:
		p.untypedAttr(a)
		return false
	}
	return true
}

func (p *Printer) untypedAttr(a *ir.Attr) {
	switch a.Kind() {
	case ir.UnitAttr:
		p.Text("unit")
	case ir.TypeAttr:
		p.Type(a.Type())
	case ir.ArrayAttr:
		p.Text("[")
		Commas(p, a.Elems(), func(elem *ir.Attr) { p.attr(elem, unlessDefault) })
		p.Text("]")
	case ir.DictAttr:
		p.dict(a)
	case ir.SymbolRefAttr:
		p.SymbolName(a.Text())
		for _, nested := range a.Elems() {
			p.Text("::")
			p.SymbolName(nested.Text())
		}
	case ir.AffineMapAttr:
		p.Text("affine_map<")
		p.Text(a.Text())
		p.Text(">")
	case ir.IntegerSetAttr:
		p.Text("affine_set<")
		p.Text(a.Text())
		p.Text(">")
	case ir.StridedAttr:
		p.strided(a)
	case ir.DenseArrayAttr:
		p.denseArray(a)
	case ir.DistinctAttr:
		p.distinct(a)
	default:
		p.Text("loc(")
		p.location(a)
		p.Text(")")
	}
}

// DialectAttr writes a dialect's attribute without the `#dialect.` in front,
// and without its type.
func (p *Printer) DialectAttr(a *ir.Attr) {
	def := a.Def()
	if custom := PrintAttrHook.For(def.Dialect); custom == nil || !custom(p, a) {
		p.Text(mnemonic(def))
		p.params(def, a.Elems())
	}
}

// number writes the value of type t that has the given bits.
func (p *Printer) number(t *ir.Type, bits num.Int) {
	switch {
	case t.IsFloat():
		p.out = num.FloatFromBits(t.Format(), bits).AppendText(p.out)
	case t != ir.I1:
		p.out = bits.AppendText(p.out, t.Sign() != ir.Unsigned)
	default:
		p.Bool(!bits.IsZero())
	}
}

// Bool writes true or false.
func (p *Printer) Bool(value bool) {
	if value {
		p.Text("true")
	} else {
		p.Text("false")
	}
}

func (p *Printer) dict(a *ir.Attr) {
	p.Text("{")
	for i, elems := 0, a.Elems(); i < len(elems); i += 2 {
		if i > 0 {
			p.Text(", ")
		}
		p.entry(elems[i].Text(), elems[i+1])
	}
	p.Text("}")
}

func (p *Printer) entry(name string, value *ir.Attr) {
	p.KeywordOrString(name)
	if value != ir.Unit {
		p.Text(" = ")
		p.Attr(value)
	}
}

func (p *Printer) strided(a *ir.Attr) {
	p.Text("strided<[")
	Commas(p, a.Ints(), p.Dimension)
	p.Text("]")
	if a.Offset() != 0 {
		p.Text(", offset: ")
		p.Dimension(a.Offset())
	}
	p.Text(">")
}

func (p *Printer) denseArray(a *ir.Attr) {
	p.Text("array<")
	p.Type(a.Type())
	if len(a.Ints()) > 0 {
		p.Text(": ")
		p.ArrayElems(a)
	}
	p.Text(">")
}

// ArrayElems writes the numbers in a dense array, with commas between them.
func (p *Printer) ArrayElems(a *ir.Attr) {
	elem := a.Type()
	Commas(p, a.Ints(), func(n int64) { p.number(elem, num.NewInt(elem.Width(), n)) })
}

func (p *Printer) distinct(a *ir.Attr) {
	id, numbered := p.distincts[a]
	if !numbered && p.finder == nil {
		id = len(p.distincts)
		put(&p.distincts, a, id)
	}
	p.Text("distinct[")
	p.Int(int64(id))
	p.Text("]<")
	if referenced := a.Elems()[0]; referenced != ir.Unit {
		p.Attr(referenced)
	}
	p.Text(">")
}
