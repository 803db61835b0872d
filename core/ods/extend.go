package ods

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// InferHook works out an op's result types. The parser calls it on an op
// without results or regions, once its operands and attributes have passed the
// table's checks. The verifier requires the result types to be what it gives.
var InferHook = ir.NewHook[func(*ir.Op) ([]*ir.Type, error)]()

// AmendHook is set on an op or a whole dialect, and runs when an op's definition
// has been decoded. It may change the definition, set hooks and call AddCheck.
var AmendHook = ir.NewHook[func(*ir.OpDef)]()

// AddCheck lets an AmendHook add a check that runs after the table's and
// before the op's ir.VerifyHook.
func AddCheck(def *ir.OpDef, check func(*ir.Op) error) {
	s := specHook.For(def)
	s.checks = append(s.checks, check)
}

// A Directive is the syntax of a custom<Name>(...) in a format. It gets one
// Slot per argument. At the start of an optional group, it counts as present
// if Parse reads a token. op is nil in a type or attribute.
type Directive struct {
	Parse func(p *asm.Parser, args []*Slot)
	Print func(p *asm.Printer, op *ir.Op, args []*Slot)
}

// A Slot holds one named part of an op, or one parameter, while it is parsed
// or printed. $x and type($x) are the same Slot. attr-dict is a dictionary in
// Attr, and a quoted argument is a string there.
type Slot struct {
	Name     string
	Attr     *ir.Attr
	Operands []asm.Operand // when parsing
	Values   []*ir.Value   // when printing
	Types    []*ir.Type
	// Sizes splits a group of groups.
	Sizes []int64
	// Regions holds a single region already when Parse is called.
	Regions    []*ir.Region
	Successors []*ir.Block

	prop        *ir.PropDef
	operandRoom [2]asm.Operand
	typeRoom    [2]*ir.Type
}

// ParseCase reads a case of the enumeration that one of an op's attributes holds.
func (s *Slot) ParseCase(p *asm.Parser) { s.Attr = s.prop.Wrap(ParseEnum(p, s.prop.Enum)) }

// ParseTyped appends `%operand : type`.
func (s *Slot) ParseTyped(p *asm.Parser) {
	s.Operands = append(s.Operands, p.Operand())
	p.Expect(":")
	s.Types = append(s.Types, p.Type())
}

// ParseTypedList reads `%a, %b : t, u`.
func (s *Slot) ParseTypedList(p *asm.Parser) {
	s.Operands = p.Operands()
	p.Expect(":")
	s.Types = p.Types()
}

// PrintEach calls item for the index of each value, with commas between them.
func (s *Slot) PrintEach(p *asm.Printer, item func(int)) {
	for i := range s.Values {
		if i > 0 {
			p.Text(", ")
		}
		item(i)
	}
}

// Item returns element i of the array in Attr, or nil if there is none.
func (s *Slot) Item(i int) *ir.Attr {
	if i < len(s.Attr.Elems()) {
		return s.Attr.Elems()[i]
	}
	return nil
}

// FormatHook gives a declarative format to an op whose syntax MLIR writes by hand.
var FormatHook = ir.NewHook[string]()

type extensions struct {
	directives map[string]*Directive
	functions  map[string]func(*ir.Type) any
}

var extensionsHook = ir.NewHook[*extensions]()

// AddDirective gives a dialect's formats custom<name>. The builtin dialect's
// directives serve all dialects.
func AddDirective(d *ir.Dialect, name string, directive Directive) {
	e := extensionsHook.For(d)
	if e.directives == nil {
		e.directives = map[string]*Directive{}
	}
	e.directives[name] = &directive
}

// AddSyntax is AddDirective for each name in a list separated by spaces.
func AddSyntax(d *ir.Dialect, names string, parse func(*asm.Parser, []*Slot), write func(*asm.Printer, *ir.Op, []*Slot)) {
	for name := range strings.FieldsSeq(names) {
		AddDirective(d, name, Directive{parse, write})
	}
}

func findDirective(d *ir.Dialect, name string) *Directive {
	if directive := extensionsHook.For(d).directives[name]; directive != nil {
		return directive
	}
	return extensionsHook.For(ir.LookupDialect("builtin")).directives[name]
}

// Supply gives conditions the function that `(supplied _ name dialect)` calls.
func Supply[T bool | *ir.Type](d *ir.Dialect, name string, function func(*ir.Type) T) {
	e := extensionsHook.For(d)
	if e.functions == nil {
		e.functions = map[string]func(*ir.Type) any{}
	}
	e.functions[name] = func(t *ir.Type) any { return function(t) }
}

func findFunction(call *term) func(*ir.Type) any {
	if d := ir.LookupDialect(call.args[2].word); d != nil {
		return extensionsHook.For(d).functions[call.args[1].word]
	}
	return nil
}
