package asm

import (
	"slices"
	"strings"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
)

func (p *Printer) op(op *ir.Op) {
	if p.finder != nil {
		p.visitOp(op)
		return
	}
	ranges, index := p.options.Ranges, 0
	if ranges != nil {
		index = len(ranges.Ops)
		ranges.Ops = append(ranges.Ops, OpRange{Op: op, Start: len(p.out)})
	}
	p.resultNames(op.Results())
	p.BareOp(op)
	if p.options.DebugInfo {
		p.trailingLoc(op.Loc, true)
	}
	if ranges != nil {
		ranges.Ops[index].End = len(p.out)
	}
}

// BareOp writes op without result names or location.
func (p *Printer) BareOp(op *ir.Op) {
	if custom := p.syntaxOf(op); custom != nil {
		p.opName(op.Name())
		custom(p, op)
	} else {
		p.GenericOp(op)
	}
}

func (p *Printer) syntaxOf(op *ir.Op) func(*Printer, *ir.Op) {
	if p.options.Generic {
		return nil
	}
	return PrintHook.Of(op)
}

func (p *Printer) opName(name string) {
	if n := len(p.defaultDialect); n > 0 && n < len(name) && name[n] == '.' && name[:n] == p.defaultDialect &&
		!strings.Contains(name[n+1:], ".") {
		name = name[n+1:]
	}
	p.Text(name)
}

func (p *Printer) resultNames(results []*ir.Value) {
	for len(results) > 0 {
		size := 1
		for size < len(results) && p.names.of(results[size]).member > 0 {
			size++
		}
		start := len(p.out)
		p.valueName(p.names.of(results[0]))
		if size > 1 {
			p.Text(":")
			p.Int(int64(size))
		}
		for _, result := range results[:size] {
			p.noteValue(result, start)
		}
		if results = results[size:]; len(results) > 0 {
			p.Text(", ")
		} else {
			p.Text(" = ")
		}
	}
}

func (p *Printer) valueName(name *valueName) {
	p.Text("%")
	if name.text == "" {
		p.Int(int64(name.number))
	} else {
		p.Text(name.text)
	}
}

func (p *Printer) noteValue(v *ir.Value, start int) {
	if ranges := p.options.Ranges; ranges != nil && p.finder == nil {
		ranges.Values = append(ranges.Values, ValueRange{v, start, len(p.out)})
	}
}

// Value writes a value's name.
func (p *Printer) Value(v *ir.Value) {
	name, start := p.names.of(v), len(p.out)
	if name == nil {
		p.Text("<<UNKNOWN SSA VALUE>>")
		return
	}
	p.valueName(name)
	if name.member >= 0 {
		p.Text("#")
		p.Int(int64(name.member))
	}
	p.noteValue(v, start)
}

// Values writes the names of values, with commas between them.
func (p *Printer) Values(values []*ir.Value) { Commas(p, values, p.Value) }

// TypesOf writes the types of values, with commas between them.
func (p *Printer) TypesOf(values []*ir.Value) {
	Commas(p, values, func(v *ir.Value) { p.Type(v.Type()) })
}

// TypedValues writes `%a, %b : t, u`, or nothing if there are no values.
func (p *Printer) TypedValues(values []*ir.Value) {
	if len(values) > 0 {
		p.Values(values)
		p.Text(" : ")
		p.TypesOf(values)
	}
}

// Signature is FunctionalType for the types of values.
func (p *Printer) Signature(inputs, results []*ir.Value) {
	p.Text("(")
	p.TypesOf(inputs)
	p.Text(") -> ")
	if len(results) == 1 && !results[0].Type().IsFunction() {
		p.Type(results[0].Type())
		return
	}
	p.Text("(")
	p.TypesOf(results)
	p.Text(")")
}

// GenericOp writes op in generic form, without result names or location.
func (p *Printer) GenericOp(op *ir.Op) {
	if p.finder != nil {
		p.visitGenericOp(op)
		return
	}
	p.Quoted(op.Name())
	p.Text("(")
	p.Values(op.Operands())
	p.Text(")")
	if successors := op.Successors(); len(successors) > 0 {
		p.Text("[")
		Commas(p, successors, p.Successor)
		p.Text("]")
	}
	p.properties(op)
	if regions := op.Regions(); len(regions) > 0 {
		p.Text(" (")
		Commas(p, regions, func(r *ir.Region) { p.Region(r, EmptyBlock) })
		p.Text(")")
	}
	if dict := op.Discardable(); dict != nil {
		p.Text(" ")
		p.dict(dict)
	}
	p.Text(" : ")
	p.Signature(op.Operands(), op.Results())
}

func (p *Printer) properties(op *ir.Op) {
	if opaque := op.OpaqueProps(); opaque != nil {
		p.Text(" <")
		p.Attr(opaque)
		p.Text(">")
	}
	separator := " <{"
	for i, value := range op.Props() {
		if value != nil {
			p.Text(separator)
			p.entry(op.Def.Props[i].Name, value)
			separator = ", "
		}
	}
	if separator == ", " {
		p.Text("}>")
	}
}

// AttrDict writes ` {name = value, ...}` without the elided names, or nothing
// if that leaves none.
func (p *Printer) AttrDict(attrs []ir.Named, elided ...string) { p.attrDict(" {", attrs, elided) }

// AttrDictWithKeyword is AttrDict with `attributes` in front.
func (p *Printer) AttrDictWithKeyword(attrs []ir.Named, elided ...string) {
	p.attrDict(" attributes {", attrs, elided)
}

// OpAttrs is AttrDict for all of op's attributes.
func (p *Printer) OpAttrs(op *ir.Op, elided ...string) {
	p.attrs = op.AppendAttrs(p.attrs[:0])
	p.AttrDict(p.attrs, elided...)
}

func (p *Printer) attrDict(separator string, attrs []ir.Named, elided []string) {
	for _, attr := range attrs {
		if !slices.Contains(elided, attr.Name) {
			p.Text(separator)
			p.entry(attr.Name, attr.Value)
			separator = ", "
		}
	}
	if separator == ", " {
		p.Text("}")
	}
}

// AffineExpr writes an expression with values in place of its dimensions and symbols.
func (p *Printer) AffineExpr(e *affine.Expr, dims, symbols []*ir.Value) {
	p.out = e.AppendText(p.out, func(out []byte, leaf *affine.Expr) []byte {
		p.out = out
		if leaf.Kind == affine.KindDim {
			p.Value(dims[leaf.Value])
		} else {
			p.Text("symbol(")
			p.Value(symbols[leaf.Value])
			p.Text(")")
		}
		return p.out
	})
}

// AffineMapOf writes the results of m over its operands, with commas between them.
func (p *Printer) AffineMapOf(m *affine.Map, operands []*ir.Value) {
	Commas(p, m.Results, func(e *affine.Expr) { p.AffineExpr(e, operands[:m.Dims], operands[m.Dims:]) })
}
