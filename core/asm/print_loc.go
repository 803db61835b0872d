package asm

import "mlirplay/core/ir"

// locAttr returns the location that loc stands for.
func (p *Printer) locAttr(loc ir.Loc) *ir.Attr {
	if loc.Attr != nil {
		return loc.Attr
	}
	line, column := p.options.Source.LineCol(loc.Pos)
	if line == 0 {
		return ir.UnknownLoc
	}
	return ir.FileLoc(p.options.Source.Name, int64(line), int64(column))
}

// trailingLoc writes the location of an op, which may use an alias that is
// defined later on, or of a block argument, which is written out.
func (p *Printer) trailingLoc(loc ir.Loc, ofOp bool) {
	attr := p.locAttr(loc)
	p.Text(" loc(")
	if ofOp || p.finder != nil {
		p.innerLoc(attr)
	} else {
		p.location(attr)
	}
	p.Text(")")
}

func (p *Printer) innerLoc(loc *ir.Attr) {
	if !p.AttrAlias(loc) {
		p.location(loc)
	}
}

// location writes what goes inside loc(...).
func (p *Printer) location(loc *ir.Attr) {
	switch parts := loc.Elems(); loc.Kind() {
	case ir.FileLocAttr:
		p.Quoted(loc.Text())
		p.fileRange(loc.Ints())
	case ir.NameLocAttr:
		p.Quoted(loc.Text())
		if parts[0] != ir.UnknownLoc {
			p.Text("(")
			p.innerLoc(parts[0])
			p.Text(")")
		}
	case ir.CallSiteLocAttr:
		p.Text("callsite(")
		p.innerLoc(parts[0])
		p.Text(" at ")
		p.innerLoc(parts[1])
		p.Text(")")
	case ir.FusedLocAttr:
		p.Text("fused")
		if parts[0] != nil {
			p.Text("<")
			p.Attr(parts[0])
			p.Text(">")
		}
		p.Text("[")
		Commas(p, parts[1:], p.innerLoc)
		p.Text("]")
	default:
		p.Text("unknown")
	}
}

// fileRange writes :line:column, and the end if that is elsewhere.
func (p *Printer) fileRange(numbers []int64) {
	line, column := numbers[0], int64(0)
	if len(numbers) > 1 {
		column = numbers[1]
	}
	endLine, endColumn := line, column
	if len(numbers) > 2 {
		endColumn = numbers[len(numbers)-1]
	}
	if len(numbers) > 3 {
		endLine = numbers[2]
	}
	p.Text(":")
	p.Int(line)
	p.Text(":")
	p.Int(column)
	if endLine == line && endColumn == column {
		return
	}
	p.Text(" to ")
	if endLine != line {
		p.Int(endLine)
	}
	p.Text(":")
	p.Int(endColumn)
}
