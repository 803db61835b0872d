package llvm

import (
	"math"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func defineValueSyntax(d *ir.Dialect) {
	asm.ParseHook.Set(parseCompare, d.Ops("icmp fcmp")...)
	asm.PrintHook.Set(printCompare, d.Ops("icmp fcmp")...)
	asm.ParseHook.Set(parseAlloca, d.Op("alloca"))
	asm.PrintHook.Set(printAlloca, d.Op("alloca"))
	ods.AddDirective(d, "GEPIndices", ods.Directive{Parse: parseGEPIndices, Print: printGEPIndices})
	ods.AddDirective(d, "InsertExtractValueElementType", ods.Directive{Parse: inferMemberType, Print: printNothing})
	ods.AddDirective(d, "ShuffleType", ods.Directive{Parse: inferShuffleType, Print: printNothing})
}

func printNothing(*asm.Printer, *ir.Op, []*ods.Slot) {}

// printAttrs is OpAttrs, and also leaves out fast-math flags that are all clear.
func printAttrs(p *asm.Printer, op *ir.Op, elided ...string) {
	if op.Attr("fastmathFlags").EnumValue() == 0 {
		elided = append(elided, "fastmathFlags")
	}
	p.OpAttrs(op, elided...)
}

func propOf(def *ir.OpDef, name string) *ir.PropDef { return &def.Props[def.PropIndex(name)] }

func parseCompare(p *asm.Parser, s *ir.State) {
	if p.Token().Kind != asm.TokString {
		p.ExpectedHere("a predicate in quotes")
	}
	predicate := propOf(s.Def, "predicate")
	s.Set("predicate", predicate.Wrap(ods.ParseEnum(p, predicate.Enum)))
	lhs := p.Operand()
	p.Expect(",")
	rhs := p.Operand()
	p.AttrDict(s)
	p.Expect(":")
	pos, t := p.Pos(), p.Type()
	s.Operands = append(s.Operands, p.Resolve(lhs, t), p.Resolve(rhs, t))
	if !IsCompatible(t) {
		p.FailAt(pos, "'%s' cannot compare %v, which LLVM lacks", s.Def.Name, t)
	}
	s.Types = append(s.Types, t.WithElem(ir.I1))
}

func printCompare(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Quoted(op.Enum("predicate"))
	p.Text(" ")
	p.Values(op.Operands())
	printAttrs(p, op, "predicate")
	p.Text(" : ")
	p.Type(op.Operand(0).Type())
}

func parseAlloca(p *asm.Parser, s *ir.State) {
	if p.Accept("inalloca") {
		s.Set("inalloca", ir.Unit)
	}
	count := p.Operand()
	p.Expect("x")
	s.Set("elem_type", ir.OfType(p.Type()))
	p.AttrDict(s)
	if alignment := s.Attr("alignment"); alignment.Kind() == ir.IntegerAttr && alignment.Int().IsZero() {
		s.Set("alignment", nil)
	}
	p.Expect(":")
	pos := p.Pos()
	inputs, results := p.FunctionalType()
	if len(inputs) != 1 || len(results) != 1 {
		p.FailAt(pos, "'llvm.alloca' needs a type such as (i64) -> !llvm.ptr")
	}
	s.Operands, s.Types = append(s.Operands, p.Resolve(count, inputs[0])), append(s.Types, results[0])
}

func printAlloca(p *asm.Printer, op *ir.Op) {
	if op.Attr("inalloca") != nil {
		p.Text(" inalloca")
	}
	p.Text(" ")
	p.Value(op.Operand(0))
	p.Text(" x ")
	p.Type(op.Attr("elem_type").Type())
	if op.Attr("alignment").Int64() == 0 {
		p.OpAttrs(op, "elem_type", "inalloca", "alignment")
	} else {
		p.OpAttrs(op, "elem_type", "inalloca")
	}
	p.Text(" : ")
	p.Signature(op.Operands(), op.Results())
}

func parseGEPIndices(p *asm.Parser, args []*ods.Slot) {
	constants := make([]int64, 0, 4)
	p.Commas(func() {
		index := int64(dynamicIndex)
		if pos := p.Pos(); !p.AtInt() {
			args[0].Operands = append(args[0].Operands, p.Operand())
		} else if index = p.Int(); index <= math.MinInt32 || index > math.MaxInt32 {
			p.FailAt(pos, "a constant index must fit in 32 bits, but this is %d", index)
		}
		constants = append(constants, index)
	})
	args[1].Attr = ir.DenseArray(ir.I32, constants...)
}

func printGEPIndices(p *asm.Printer, op *ir.Op, _ []*ods.Slot) {
	asm.Commas(p, GEPIndices(op), func(index Index) {
		if index.Value != nil {
			p.Value(index.Value)
		} else {
			p.Int(index.Const)
		}
	})
}

func inferMemberType(p *asm.Parser, args []*ods.Slot) {
	container, position := args[1].Types[0], args[2].Attr.Ints()
	member := MemberAt(container, position...)
	if member == nil || !IsCompatible(container) {
		p.Failf("%v has no member at position %v", container, position)
	}
	args[0].Types = append(args[0].Types, member)
}

func inferShuffleType(p *asm.Parser, args []*ods.Slot) {
	vector, length := args[0].Types[0], len(args[2].Attr.Ints())
	if !IsVector(vector) || length == 0 {
		p.Failf("a shuffle needs a vector of one dimension and a mask that is not empty, but has %v", vector)
	}
	args[1].Types = append(args[1].Types, vector.WithShape(ir.List(int64(length))))
}
