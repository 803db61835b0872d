package asm

import (
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Argument is an argument of a region's entry block that an op's syntax names
// in front of the region.
type Argument struct {
	Name  string // with its %
	Type  *ir.Type
	Attrs *ir.Attr // a dictionary, or nil
	Loc   ir.Loc
}

// ArgumentParts says what follows an Argument's name.
type ArgumentParts uint8

// The parts. With none, the caller sets the argument's Type.
const (
	NameOnly  ArgumentParts = 0
	WithType  ArgumentParts = 1 // `: type`
	WithAttrs ArgumentParts = 2 // an optional dictionary
)

// Argument reads %name, the parts asked for, and an optional loc(...).
func (p *Parser) Argument(parts ArgumentParts) Argument {
	name := p.valueName()
	if p.at.tok.Kind == TokHash {
		p.Failf("an argument's name cannot have a result number")
	}
	arg := Argument{Name: name.Name}
	if parts&WithType != 0 {
		p.Expect(":")
		arg.Type = p.Type()
	}
	if parts&WithAttrs != 0 && p.Peek("{") {
		arg.Attrs = p.Attr()
	}
	arg.Loc = p.TrailingLoc(ir.Loc{Pos: name.Pos})
	return arg
}

// Arguments reads arguments in parentheses. There may be none.
func (p *Parser) Arguments(parts ArgumentParts) (args []Argument) {
	p.List("(", ")", func() { args = append(args, p.Argument(parts)) })
	return args
}

// Assignments reads (%arg = %operand, ...). The caller sets the arguments' types.
func (p *Parser) Assignments() (args []Argument, operands []Operand) {
	p.List("(", ")", func() {
		args = append(args, p.Argument(NameOnly))
		p.Expect("=")
		operands = append(operands, p.Operand())
	})
	return args, operands
}

// blockName is what ^name stands for in the region being read.
type blockName struct {
	block   *ir.Block
	pos     diag.Pos // of its definition, or until then its first use
	defined bool
}

// Region reads {...} into r. args, if there are any, are the arguments of its
// entry block; if the first has no name, the text must give that block a label.
func (p *Parser) Region(r *ir.Region, args ...Argument) {
	p.Enter()
	p.Expect("{")
	outerBlocks, outerNames := p.blocks, len(p.names.defined)
	p.blocks = nil
	if len(args) > 0 || !p.Peek("}") {
		p.entryBlock(r, args)
	}
	for !p.Peek("}") {
		p.ops(r.Append(p.label()))
	}
	p.checkBlocksDefined()
	p.blocks = outerBlocks
	p.names.keep(outerNames)
	p.Next()
	p.Leave()
}

// IsolatedRegion is Region for one that cannot see the names around it, and so
// may use them again.
func (p *Parser) IsolatedRegion(r *ir.Region, args ...Argument) {
	outer := p.names
	p.names = valueNames{}
	p.Region(r, args...)
	p.checkValuesDefined()
	p.names = outer
}

func (p *Parser) entryBlock(r *ir.Region, args []Argument) {
	if len(args) > 0 && args[0].Name == "" {
		args = nil
	}
	if p.at.tok.Kind == TokBlock {
		if len(args) > 0 {
			p.Failf("this block cannot have a label, since the op has named its arguments")
		}
		p.ops(r.Append(p.label()))
		return
	}
	block := r.Append(&ir.Block{})
	for _, arg := range args {
		p.addArg(block, arg)
	}
	p.ops(block)
}

func (p *Parser) addArg(block *ir.Block, arg Argument) {
	index := block.AddArg(arg.Type, arg.Loc).Index()
	p.define(arg.Name, arg.Loc.Pos, block.Args()[index:index+1])
}

func (p *Parser) ops(block *ir.Block) {
	for p.at.tok.Kind != TokBlock && !p.Peek("}") {
		p.nextOps(block)
	}
}

// label reads ^name(arguments):
func (p *Parser) label() *ir.Block {
	name, pos := p.at.tok.Text, p.Pos()
	entry := p.blockName()
	if entry.defined {
		panic(diag.Errorf(pos, "%s is defined a second time", name).Notef(entry.pos, "it is first defined here"))
	}
	entry.pos, entry.defined = pos, true
	if p.Peek("(") {
		p.List("(", ")", func() { p.addArg(entry.block, p.Argument(WithType)) })
	}
	p.Expect(":")
	return entry.block
}

func (p *Parser) blockName() *blockName {
	if p.at.tok.Kind != TokBlock {
		p.Expected("a block name such as ^bb1")
	}
	entry := p.blocks[p.at.tok.Text]
	if entry == nil {
		entry = &blockName{block: &ir.Block{}, pos: p.Pos()}
		put(&p.blocks, p.at.tok.Text, entry)
	}
	p.Next()
	return entry
}

// Successor reads ^name. The block may be defined later on.
func (p *Parser) Successor() *ir.Block { return p.blockName().block }

// SuccessorWithOperands reads ^name or ^name(%a, %b : t, u).
func (p *Parser) SuccessorWithOperands() (block *ir.Block, operands []*ir.Value) {
	block = p.Successor()
	if p.Accept("(") {
		operands = p.TypedOperands()
		p.Expect(")")
	}
	return block, operands
}

func (p *Parser) checkBlocksDefined() {
	var missing string
	var first diag.Pos
	for name, entry := range p.blocks {
		if !entry.defined && (first == 0 || entry.pos < first) {
			missing, first = name, entry.pos
		}
	}
	if first != 0 {
		p.FailAt(first, "this region has no block %s", missing)
	}
}
