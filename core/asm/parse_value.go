package asm

import (
	"strconv"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Operand is a use of a value whose type is not known yet.
type Operand struct {
	Name   string // with its %
	Number int    // what follows #
	Pos    diag.Pos
}

func (o Operand) String() string {
	if o.Number == 0 {
		return o.Name
	}
	return o.Name + "#" + strconv.Itoa(o.Number)
}

// binding is the values that a name stands for.
type binding struct {
	values []*ir.Value
	pos    diag.Pos
}

// earlyUse is a value that was used before its definition.
type earlyUse struct {
	Operand
	placeholder *ir.Value
}

// bytesPerName is the least text that the definition of a value usually takes.
const bytesPerName = 32

// valueNames holds the names that are in scope.
type valueNames struct {
	numbered []binding // %0, %1, ...: most names, and worth keeping out of the map
	dense    int       // bounds numbered, so that a lone %999999 costs no table
	named    map[string]binding
	defined  []string // in order, so that a region can drop its own
	early    map[string][]earlyUse
}

// number returns n for the name %n, if a slice can be indexed by it, or else -1.
func (v *valueNames) number(name string) int {
	const maxDigits = 9
	if len(name) > 1+maxDigits || classes[name[1]]&isDigit == 0 || name[1] == '0' && len(name) > 2 {
		return -1
	}
	n := 0
	for i := 1; i < len(name); i++ {
		n = 10*n + int(name[i]-'0')
	}
	if n >= v.dense {
		return -1
	}
	return n
}

func (v *valueNames) get(name string) binding {
	switch n := v.number(name); {
	case n < 0:
		return v.named[name]
	case n < len(v.numbered):
		return v.numbered[n]
	}
	return binding{}
}

func (v *valueNames) add(name string, b binding) {
	v.defined = append(v.defined, name)
	n := v.number(name)
	if n < 0 {
		put(&v.named, name, b)
		return
	}
	if n >= len(v.numbered) {
		v.numbered = append(v.numbered, make([]binding, n+1-len(v.numbered))...)
	}
	v.numbered[n] = b
}

// keep drops all but the first count names.
func (v *valueNames) keep(count int) {
	for _, name := range v.defined[count:] {
		if n := v.number(name); n >= 0 {
			v.numbered[n] = binding{}
		} else {
			delete(v.named, name)
		}
	}
	v.defined = v.defined[:count]
}

func (p *Parser) define(name string, pos diag.Pos, values []*ir.Value) {
	if first := p.names.get(name); first.values != nil {
		panic(diag.Errorf(pos, "%s is defined a second time", name).Notef(first.pos, "it is first defined here"))
	}
	p.names.add(name, binding{values, pos})
	if len(p.names.early) == 0 {
		return
	}
	for _, use := range p.names.early[name] {
		v := p.pick(use.Operand, values)
		if v.Type() != use.placeholder.Type() {
			panic(diag.Errorf(pos, "%v is defined as %v, but was used as %v", use.Operand, v.Type(), use.placeholder.Type()).
				Notef(use.Pos, "it is used here"))
		}
		use.placeholder.ReplaceUses(v)
		p.replacePending(use.placeholder, v)
	}
	delete(p.names.early, name)
}

// replacePending reaches the operands of the ops that are still being read,
// which are not yet uses.
func (p *Parser) replacePending(placeholder, v *ir.Value) {
	replace := func(values []*ir.Value) {
		for i := range values {
			if values[i] == placeholder {
				values[i] = v
			}
		}
	}
	replace(p.values)
	for _, open := range p.states[:p.openOps] {
		replace(open.Operands)
	}
}

func (p *Parser) pick(o Operand, values []*ir.Value) *ir.Value {
	if o.Number >= len(values) {
		p.FailAt(o.Pos, "there is no %v: %s names %s", o, o.Name, diag.Plural(len(values), "value"))
	}
	return values[o.Number]
}

func (p *Parser) checkValuesDefined() {
	var first Operand
	for _, uses := range p.names.early {
		if first.Pos == 0 || uses[0].Pos < first.Pos {
			first = uses[0].Operand
		}
	}
	if first.Pos != 0 {
		p.FailAt(first.Pos, "%s is not defined, or not in scope here", first.Name)
	}
}

// AtOperand reports whether an operand comes next.
func (p *Parser) AtOperand() bool { return p.at.tok.Kind == TokValue }

// Operand reads %name or %name#number.
func (p *Parser) Operand() Operand {
	o := p.valueName()
	if p.at.tok.Kind == TokHash {
		number, err := strconv.ParseUint(p.at.tok.Text[1:], 10, 31)
		if err != nil {
			p.ExpectedHere("a result number after " + o.Name)
		}
		o.Number = int(number)
		p.Next()
	}
	return o
}

func (p *Parser) valueName() Operand {
	if !p.AtOperand() {
		p.Expected("a value such as %0")
	}
	pos := p.Pos()
	return Operand{Name: p.take(), Pos: pos}
}

// Operands reads operands with commas between them. There may be none.
func (p *Parser) Operands() []Operand {
	start := len(p.operands)
	for more := p.AtOperand(); more; more = p.Accept(",") {
		p.operands = append(p.operands, p.Operand())
	}
	return since(p.operands, start)
}

// OperandsIn reads Operands in brackets.
func (p *Parser) OperandsIn(opening, closing string) []Operand {
	p.Expect(opening)
	operands := p.Operands()
	p.Expect(closing)
	return operands
}

// Resolve returns the value that o names, which must have type t. It may be
// defined later on.
func (p *Parser) Resolve(o Operand, t *ir.Type) *ir.Value {
	b := p.names.get(o.Name)
	if b.values == nil {
		return p.resolveEarly(o, t)
	}
	v := p.pick(o, b.values)
	if v.Type() != t {
		panic(diag.Errorf(o.Pos, "%v is used as %v, but has type %v", o, t, v.Type()).Notef(b.pos, "it is defined here"))
	}
	return v
}

func (p *Parser) resolveEarly(o Operand, t *ir.Type) *ir.Value {
	uses := p.names.early[o.Name]
	for _, use := range uses {
		if use.Number != o.Number {
			continue
		}
		if use.placeholder.Type() != t {
			panic(diag.Errorf(o.Pos, "%v is used as %v, but was used as %v before", o, t, use.placeholder.Type()).
				Notef(use.Pos, "it is first used here"))
		}
		return use.placeholder
	}
	placeholder := ir.Placeholder(t)
	put(&p.names.early, o.Name, append(uses, earlyUse{o, placeholder}))
	return placeholder
}

// ResolveAll resolves each operand with the type in the same place.
func (p *Parser) ResolveAll(operands []Operand, types []*ir.Type) []*ir.Value {
	if len(operands) != len(types) {
		pos := p.gap()
		if len(operands) > 0 {
			pos = operands[0].Pos
		}
		p.FailAt(pos, "found %s, but %s for them", diag.Plural(len(operands), "operand"), diag.Plural(len(types), "type"))
	}
	start := len(p.values)
	for i, o := range operands {
		p.values = append(p.values, p.Resolve(o, types[i]))
	}
	return since(p.values, start)
}

// ResolveEach resolves operands that all have type t.
func (p *Parser) ResolveEach(operands []Operand, t *ir.Type) []*ir.Value {
	start := len(p.values)
	for _, o := range operands {
		p.values = append(p.values, p.Resolve(o, t))
	}
	return since(p.values, start)
}

// TypedOperands reads `%a, %b : t, u`, or nothing.
func (p *Parser) TypedOperands() []*ir.Value {
	operands := p.Operands()
	if len(operands) == 0 {
		return nil
	}
	p.Expect(":")
	return p.ResolveAll(operands, p.Types())
}
