package iface

import (
	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// IndexListSyntax is a list that mixes numbers and values, as in [1, %x]. An
// op keeps one as an array of numbers, with ir.Dynamic in place of each value.
type IndexListSyntax struct {
	Parentheses bool // in place of square brackets
	Typed       bool // each value has `: type`
}

// IndexList is a list that has been parsed.
type IndexList struct {
	Operands []asm.Operand
	Types    []*ir.Type
	Static   []int64
	// Scalable has a 1 for each entry in brackets of its own, and otherwise 0.
	Scalable []int64
}

func (s IndexListSyntax) brackets() (opening, closing string) {
	if s.Parentheses {
		return "(", ")"
	}
	return "[", "]"
}

// Parse reads a list.
func (s IndexListSyntax) Parse(p *asm.Parser) (list IndexList) {
	opening, closing := s.brackets()
	p.List(opening, closing, func() {
		scalable := p.Accept("[")
		list.Scalable = append(list.Scalable, ir.Bool(scalable).Int64())
		if p.AtOperand() {
			list.Operands, list.Static = append(list.Operands, p.Operand()), append(list.Static, ir.Dynamic)
			if s.Typed {
				p.Expect(":")
				list.Types = append(list.Types, p.Type())
			}
		} else {
			list.Static = append(list.Static, p.Int())
		}
		if scalable {
			p.Expect("]")
		}
	})
	return list
}

// Print writes a list. scalable may be nil.
func (s IndexListSyntax) Print(p *asm.Printer, values []*ir.Value, static, scalable []int64) {
	opening, closing := s.brackets()
	p.Text(opening)
	for i, number := range static {
		if i > 0 {
			p.Text(", ")
		}
		bracketed := i < len(scalable) && scalable[i] != 0
		if bracketed {
			p.Text("[")
		}
		if number != ir.Dynamic || len(values) == 0 {
			p.Int(number)
		} else if p.Value(values[0]); s.Typed {
			p.Text(" : ")
			p.Type(values[0].Type())
		}
		if number == ir.Dynamic && len(values) > 0 {
			values = values[1:]
		}
		if bracketed {
			p.Text("]")
		}
	}
	p.Text(closing)
}

// VerifyIndexList checks that an op has one value in group for each dynamic
// entry of the attribute static.
func VerifyIndexList(op *ir.Op, static, group string) error {
	if want, got := ir.CountDynamic(op.Attr(static).Ints()), len(op.Group(group)); want != got {
		return op.Errorf("has %d dynamic entries in '%s', but %d values in '%s'", want, static, got, group)
	}
	return nil
}
