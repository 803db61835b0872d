package asm

import (
	"strings"

	"mlirplay/core/ir"
)

// Hooks on ops.
var (
	// ParseHook reads what follows an op's name into the state, whose Def and
	// Loc are set.
	ParseHook = ir.NewHook[func(*Parser, *ir.State)]()
	// PrintHook writes what follows an op's name, with its own leading space.
	// An op without one is printed in generic form. The hook may run twice for
	// one op, since a dry run finds the aliases.
	PrintHook = ir.NewHook[func(*Printer, *ir.Op)]()
	// ResultNamesHook suggests names for an op's results. Each result that it
	// names starts a group; the name "" asks for a number.
	ResultNamesHook = ir.NewHook[func(op *ir.Op, name func(*ir.Value, string))]()
	// ArgNamesHook suggests names for the block arguments in one of an op's regions.
	ArgNamesHook = ir.NewHook[func(region *ir.Region, name func(*ir.Value, string))]()
	// BlockNamesHook suggests names for the blocks in an op's regions.
	BlockNamesHook = ir.NewHook[func(op *ir.Op, name func(*ir.Block, string))]()
)

// Hooks on the definitions of dialect types and attributes.
var (
	// ParseDataHook reads the text after the mnemonic, and returns the
	// parameters. It leaves a SelfType parameter nil, for the `: type` that follows.
	ParseDataHook = ir.NewHook[func(*Parser) []*ir.Attr]()
	// PrintDataHook writes the text after the mnemonic.
	PrintDataHook = ir.NewHook[func(*Printer, []*ir.Attr)]()
	// VerifyDataHook checks parameters that were parsed, with defaults filled in.
	VerifyDataHook = ir.NewHook[func([]*ir.Attr) error]()
	// AliasHook gives the name, without its number, of the alias by which a type
	// or attribute with these parameters is printed, or "" for none.
	AliasHook = ir.NewHook[func([]*ir.Attr) string]()
)

// Hooks on dialects, for types and attributes that are not written as a
// mnemonic and a body. Each handles the text after `!dialect.` or `#dialect.`,
// or returns nil or false to leave it to the usual way.
var (
	ParseTypeHook = ir.NewHook[func(*Parser) *ir.Type]()
	PrintTypeHook = ir.NewHook[func(*Printer, *ir.Type) bool]()
	// ParseAttrHook also gets the attribute's type, or nil if none is given.
	ParseAttrHook = ir.NewHook[func(*Parser, *ir.Type) *ir.Attr]()
	PrintAttrHook = ir.NewHook[func(*Printer, *ir.Attr) bool]()
)

// NameResults returns a ResultNamesHook that gives results these names, in order.
func NameResults(names ...string) func(*ir.Op, func(*ir.Value, string)) {
	return func(op *ir.Op, name func(*ir.Value, string)) {
		for i, result := range op.Results()[:min(len(names), len(op.Results()))] {
			name(result, names[i])
		}
	}
}

// NameAfterOp names the result of each op in a list after the op, as in %alloc.
func NameAfterOp(d *ir.Dialect, ops string) {
	for name := range strings.FieldsSeq(ops) {
		ResultNamesHook.Set(NameResults(name), d.Op(name))
	}
}

// Syntax sets ParseHook and PrintHook.
func Syntax(parse func(*Parser, *ir.State), write func(*Printer, *ir.Op), defs ...ir.Hooked) {
	ParseHook.Set(parse, defs...)
	PrintHook.Set(write, defs...)
}

// DataSyntax sets ParseDataHook and PrintDataHook.
func DataSyntax(parse func(*Parser) []*ir.Attr, write func(*Printer, []*ir.Attr), defs ...ir.Hooked) {
	ParseDataHook.Set(parse, defs...)
	PrintDataHook.Set(write, defs...)
}
