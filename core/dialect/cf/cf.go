// Package cf defines the cf dialect: branches between blocks.
package cf

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ir.BranchHook.Set(ir.BranchByGroups("", "destOperands"), d.Op("br"))
	ir.BranchHook.Set(ir.BranchByGroups("", "trueDestOperands", "falseDestOperands"), d.Op("cond_br"))
	DefineChoices(d)
	ir.BranchHook.Set(ir.BranchByGroups("case_operand_segments", "defaultOperands", "caseOperands"), d.Op("switch"))
	ir.VerifyHook.Set(VerifyWeights, d.Op("cond_br"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return VerifyCases(op, op.Attr("case_values")) }, d.Op("switch"))
	ir.EffectsHook.Set(func(*ir.Op) []ir.Effect { return []ir.Effect{{Kind: ir.Write}} }, d.Op("assert"))
	ods.AddDirective(d, "SwitchOpCases", ods.Directive{Parse: ParseCases, Print: PrintCases})
	defineCanonical(d)
}

// Target is a successor with the values that are passed to it.
type Target struct {
	Block *ir.Block
	Args  []*ir.Value
}

// TargetOf returns successor i of a branch.
func TargetOf(op *ir.Op, i int) Target { return Target{op.Successors()[i], op.SuccessorOperands(i)} }

// Br builds a branch.
func Br(b *ir.Builder, block *ir.Block, args ...*ir.Value) *ir.Op {
	return b.Build(&ir.State{Def: ir.MustOp("cf.br"), Operands: args, Successors: ir.List(block)})
}

// CondBr builds a conditional branch.
func CondBr(b *ir.Builder, condition *ir.Value, then, otherwise Target) *ir.Op {
	s := ir.State{Def: ir.MustOp("cf.cond_br"), Successors: ir.List(then.Block, otherwise.Block)}
	s.AddGroup(condition)
	s.AddGroup(then.Args...)
	s.AddGroup(otherwise.Args...)
	return b.Build(&s)
}

// Switch builds a switch with one target for each of the integer attributes in values.
func Switch(b *ir.Builder, flag *ir.Value, fallback Target, values []*ir.Attr, cases []Target) *ir.Op {
	s := ir.State{Def: ir.MustOp("cf.switch"), Successors: ir.List(fallback.Block)}
	var args []*ir.Value
	var sizes []int64
	for _, target := range cases {
		s.Successors, args, sizes = append(s.Successors, target.Block), append(args, target.Args...), append(sizes, int64(len(target.Args)))
	}
	s.AddGroup(flag)
	s.AddGroup(fallback.Args...)
	s.AddGroup(args...)
	s.Set("case_values", caseValues(flag.Type(), values))
	s.Set("case_operand_segments", ir.DenseArray(ir.I32, sizes...))
	return b.Build(&s)
}

func caseValues(t *ir.Type, values []*ir.Attr) *ir.Attr {
	if len(values) == 0 {
		return nil
	}
	return ir.Dense(ir.Vector([]int64{int64(len(values))}, t), values...)
}

// VerifyWeights checks the branch_weights of an op with two successors.
func VerifyWeights(op *ir.Op) error {
	if weights := op.Attr("branch_weights").Ints(); len(weights) > 0 && (len(weights) != 2 || weights[0]|weights[1] == 0) {
		return op.Errorf("needs two weights, not both zero, but has %v", weights)
	}
	return nil
}

// VerifyCases checks a switch against the values of its cases, which may be nil.
func VerifyCases(op *ir.Op, values *ir.Attr) error {
	cases, count := len(op.Successors())-1, 0
	if values != nil {
		if flag := op.Operand(0).Type(); values.Type().Elem() != flag {
			return op.Errorf("switches on %v, but its cases are %v", flag, values.Type().Elem())
		}
		count = int(values.Type().NumElements())
	}
	if count != cases || len(op.Attr("case_operand_segments").Ints()) != cases {
		return op.Errorf("needs one value and one group of operands for each of its %d cases", cases)
	}
	return nil
}

// ParseCases reads `default: ^a(%x : t), 1: ^b`. Its arguments are the flag,
// the default's successor, operands and types, the case values, and the cases'
// successors, operands and types.
func ParseCases(p *asm.Parser, args []*ods.Slot) {
	target := func(successors, passed *ods.Slot) {
		p.Expect(":")
		successors.Successors = append(successors.Successors, p.Successor())
		count := 0
		if p.Accept("(") {
			operands := p.Operands()
			p.Expect(":")
			passed.Operands, passed.Types, count = append(passed.Operands, operands...), append(passed.Types, p.Types()...), len(operands)
			p.Expect(")")
		}
		passed.Sizes = append(passed.Sizes, int64(count))
	}
	flag := args[0].Types[0]
	if !flag.IsInt() {
		p.Failf("a switch needs an integer, but is given %v", flag)
	}
	p.Expect("default")
	target(args[1], args[2])
	var values []*ir.Attr
	for p.Accept(",") {
		values = append(values, ir.IntegerOf(flag, num.NewInt(flag.Width(), p.Int())))
		target(args[5], args[6])
	}
	args[4].Attr = caseValues(flag, values)
}

// PrintCases writes what ParseCases reads.
func PrintCases(p *asm.Printer, op *ir.Op, args []*ods.Slot) {
	p.Text("  default: ")
	p.SuccessorWithOperands(op.Successors()[0], op.SuccessorOperands(0))
	for i, block := range op.Successors()[1:] {
		p.Text(",")
		p.Newline()
		p.Text("  " + string(args[4].Attr.BitsAt(i).AppendText(nil, false)) + ": ")
		p.SuccessorWithOperands(block, op.SuccessorOperands(i+1))
	}
	if args[4].Attr != nil {
		p.Newline()
	}
}

// DefineChoices says which way a dialect's cond_br and switch go.
func DefineChoices(d *ir.Dialect) {
	iface.ChoiceHook.Set(iface.ChooseByFlag, d.Op("cond_br"))
	iface.ChoiceHook.Set(func(op *ir.Op, flag *ir.Attr) int { return 1 + slices.Index(CaseValues(op), flag) }, d.Op("switch"))
}
