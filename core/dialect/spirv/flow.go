package spirv

import (
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/dialect/cf"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func defineFlow(d *ir.Dialect) {
	asm.Syntax(parseConditional, printConditional, d.Op("BranchConditional"))
	asm.Syntax(parseStructured, printStructured, d.Ops("mlir.loop mlir.selection")...)
	ods.AddDirective(d, "SwitchOpCases", ods.Directive{Parse: cf.ParseCases, Print: cf.PrintCases})
	ir.BranchHook.Set(ir.BranchByGroups("", "targetOperands"), d.Op("Branch"))
	ir.BranchHook.Set(ir.BranchByGroups("", "trueTargetOperands", "falseTargetOperands"), d.Op("BranchConditional"))
	ir.BranchHook.Set(ir.BranchByGroups("case_operand_segments", "defaultOperands", "targetOperands"), d.Op("Switch"))
	ir.VerifyHook.Set(cf.VerifyWeights, d.Op("BranchConditional"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return cf.VerifyCases(op, op.Attr("literals")) }, d.Op("Switch"))
	ir.VerifyHook.Set(verifyUnreachable, d.Op("Unreachable"))
	ir.VerifyRegionsHook.Set(verifyStructured, d.Ops("mlir.loop mlir.selection")...)
}

func parseConditional(p *asm.Parser, s *ir.State) {
	s.AddGroup(p.Resolve(p.Operand(), ir.I1))
	if p.Peek("[") {
		var weights []*ir.Attr
		p.List("[", "]", func() { weights = append(weights, parseI32(p)) })
		s.Set("branch_weights", ir.Array(weights...))
	}
	for range 2 {
		p.Expect(",")
		block, operands := p.SuccessorWithOperands()
		s.Successors = append(s.Successors, block)
		s.AddGroup(operands...)
	}
}

func printConditional(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Value(op.Operand(0))
	if weights := op.Attr("branch_weights"); weights != nil {
		p.Text(" [")
		asm.Commas(p, weights.Elems(), p.AttrWithoutType)
		p.Text("]")
	}
	for i, block := range op.Successors() {
		p.Text(", ")
		p.SuccessorWithOperands(block, op.SuccessorOperands(i))
	}
}

func verifyUnreachable(op *ir.Op) error {
	if op.Block().IsEntry() {
		return op.Errorf("cannot end an entry block, which is always reached")
	}
	return nil
}

// controlName gives loop_control or selection_control.
func controlName(def *ir.OpDef) string {
	return strings.TrimPrefix(def.Name, "spirv.mlir.") + "_control"
}

func parseStructured(p *asm.Parser, s *ir.State) {
	name := controlName(s.Def)
	if s.Set(name, Case(name, "None")); p.Accept("control") {
		p.Expect("(")
		s.Set(name, parseCase(p, name))
		p.Expect(")")
	}
	if p.Accept("->") {
		s.Types = slices.Clone(p.Types())
	}
	p.Region(s.AddRegion())
}

func printStructured(p *asm.Printer, op *ir.Op) {
	if control := op.Enum(controlName(op.Def)); control != "None" {
		p.Text(" control(" + control + ")")
	}
	if len(op.Results()) > 0 {
		p.Text(" -> ")
		p.TypesOf(op.Results())
	}
	p.Text(" ")
	p.Region(op.Region(0), asm.NoEntryArgs)
}

func verifyStructured(op *ir.Op) error {
	blocks := slices.Collect(op.Region(0).Blocks())
	if len(blocks) == 0 {
		return nil
	}
	merge := slices.IndexFunc(blocks, func(block *ir.Block) bool { return block.Last().Is("spirv.mlir.merge") })
	if merge != len(blocks)-1 || merge == 0 || blocks[merge].First() != blocks[merge].Last() {
		return op.Errorf("needs a header block, and 'spirv.mlir.merge' alone in its last block and nowhere else")
	}
	if op.Is("spirv.mlir.selection") {
		return nil
	}
	if len(blocks) < 4 {
		return op.Errorf("needs at least an entry, a header, a continue and a merge block")
	}
	if entry := blocks[0].First(); !entry.Is("spirv.Branch") || entry.Successors()[0] != blocks[1] {
		return op.Errorf("needs its entry block to be just a branch to the second block")
	}
	for _, block := range blocks[2:merge] {
		if slices.Contains(block.Successors(), blocks[1]) != (block == blocks[merge-1]) {
			return op.Errorf("needs the last block before the merge, and no other, to branch back to the header")
		}
	}
	return nil
}
