package asm

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// laterLoc is an alias of a location that was used before its definition.
type laterLoc struct {
	placeholder *ir.Attr
	pos         diag.Pos
}

// TrailingLoc reads an optional loc(...), and returns loc with it. Only an op
// or a block argument may keep the result.
func (p *Parser) TrailingLoc(loc ir.Loc) ir.Loc {
	if !p.Accept("loc") {
		return loc
	}
	p.Expect("(")
	name := p.at.tok.Text
	if _, known := p.aliases[name]; known || p.at.tok.Kind != TokHash || strings.Contains(name, ".") {
		loc.Attr = p.location()
	} else {
		later, seen := p.laterLocs[name]
		if !seen {
			later = laterLoc{ir.NameLoc("\x00"+name, ir.UnknownLoc), p.Pos()}
			put(&p.laterLocs, name, later)
		}
		loc.Attr = later.placeholder
		p.Next()
	}
	p.Expect(")")
	return loc
}

func (p *Parser) resolveLaterLocs(root *ir.Op) {
	if len(p.laterLocs) == 0 {
		return
	}
	meant := make(map[*ir.Attr]*ir.Attr, len(p.laterLocs))
	var fault *diag.Error
	for name, later := range p.laterLocs {
		meant[later.placeholder] = p.aliases[name].attr
		if !p.aliases[name].attr.IsLoc() && (fault == nil || later.pos < fault.Pos) {
			fault = diag.Errorf(later.pos, "%s is never defined as a location", name)
		}
	}
	if fault != nil {
		panic(fault)
	}
	resolve := func(loc ir.Loc) ir.Loc {
		if attr := meant[loc.Attr]; attr != nil {
			loc.Attr = attr
		}
		return loc
	}
	for op := range root.PreOrder() {
		op.Loc = resolve(op.Loc)
		for _, region := range op.Regions() {
			for block := range region.Blocks() {
				for _, arg := range block.Args() {
					arg.SetLoc(resolve(arg.Loc()))
				}
			}
		}
	}
}

// location reads what is inside loc(...).
func (p *Parser) location() *ir.Attr {
	p.Enter()
	defer p.Leave()
	switch pos := p.Pos(); {
	case p.at.tok.Kind == TokHash:
		loc := p.extendedAttr(nil)
		if !loc.IsLoc() {
			p.FailAt(pos, "expected a location, but found %v", loc)
		}
		return loc
	case p.at.tok.Kind == TokString:
		return p.fileOrNameLoc()
	case p.Accept("callsite"):
		p.Expect("(")
		callee := p.location()
		if !p.Accept("at") {
			p.Expected("'at'")
		}
		caller := p.location()
		p.Expect(")")
		return ir.CallSiteLoc(callee, caller)
	case p.Accept("fused"):
		var metadata *ir.Attr
		if p.Accept("<") {
			metadata = p.Attr()
			p.Expect(">")
		}
		var parts []*ir.Attr
		p.List("[", "]", func() { parts = append(parts, p.location()) })
		return ir.FusedLoc(metadata, parts...)
	case !p.Accept("unknown"):
		p.Expected("a location")
	}
	return ir.UnknownLoc
}

func (p *Parser) fileOrNameLoc() *ir.Attr {
	name := p.StringLit()
	if p.Accept(":") {
		return p.fileLoc(name)
	}
	child := ir.UnknownLoc
	if p.Accept("(") {
		child = p.location()
		p.Expect(")")
	}
	return ir.NameLoc(name, child)
}

// fileLoc reads line[:column[ to [line]:column]].
func (p *Parser) fileLoc(file string) *ir.Attr {
	number := func(what string) int64 {
		if p.at.tok.Kind != TokInt {
			p.Expected("a " + what)
		}
		return int64(p.count(what))
	}
	line := number("line number")
	if !p.Accept(":") {
		return ir.FileLoc(file, line, 0)
	}
	column := number("column number")
	if !p.Accept("to") {
		return ir.FileLoc(file, line, column)
	}
	endLine := line
	if p.at.tok.Kind == TokInt {
		endLine = number("line number")
	}
	p.Expect(":")
	return ir.FileLoc(file, line, column, endLine, number("column number"))
}
