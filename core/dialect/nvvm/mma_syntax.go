package nvvm

import (
	"mlirplay/core/asm"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

const mmaOps = "mma.sync mma.sp.sync mma.block_scale mma.sp.block_scale"

func defineMMASyntax(d *ir.Dialect) {
	asm.ParseHook.Set(parseMMA, d.Ops(mmaOps)...)
	asm.PrintHook.Set(printMMA, d.Ops(mmaOps)...)
}

// fragment is a keyword and the operands in brackets after it.
type fragment struct {
	keyword string
	group   string // the first of its groups of operands
	// types has one type for each group. It is nil for a matrix, which is one
	// group with its type after the colon.
	types []*ir.Type
}

const matrices = 3

func fragmentsOf(def *ir.OpDef) []fragment {
	all := []fragment{{"A", "operandA", nil}, {"B", "operandB", nil}, {"C", "operandC", nil}}
	if ir.PartIndex(def.Operands, "sparseMetadata") >= 0 {
		all = append(all, fragment{"sparseMetadata", "sparseMetadata", ir.List(ir.I32)}, fragment{"selector", "sparsitySelector", ir.List(ir.I32)})
	}
	if ir.PartIndex(def.Operands, "scaleAData") >= 0 {
		types := ir.List(ir.I32, ir.I16, ir.I16)
		all = append(all, fragment{"scaleA", "scaleAData", types}, fragment{"scaleB", "scaleBData", types})
	}
	return all
}

var multiplicandTypes = [...]string{"multiplicandAPtxType", "multiplicandBPtxType"}

// ptxType returns the PTX type that registers of type t must hold, or "" if
// that cannot be told.
func ptxType(t *ir.Type, accumulates bool) string {
	switch {
	case t == ir.F64:
		return "f64"
	case t == ir.F16 || t == halfPair():
		return "f16"
	case t == ir.F32 && accumulates:
		return "f32"
	case t == ir.F32:
		return "tf32"
	case t.IsInt() && accumulates:
		return "s32"
	case t.Is(llvm.StructName) && llvm.MemberAt(t, 0) != nil:
		return ptxType(llvm.MemberAt(t, 0), accumulates)
	}
	return ""
}

func halfPair() *ir.Type { return ir.Vector([]int64{2}, ir.F16) }

func parseMMA(p *asm.Parser, s *ir.State) {
	fragments := fragmentsOf(s.Def)
	operands := ir.Each(fragments, func(f fragment) []asm.Operand {
		p.Expect(f.keyword)
		if f.types == nil && !p.Peek("[") {
			return nil
		}
		return p.OperandsIn("[", "]")
	})
	p.AttrDict(s)
	p.Expect(":")
	inputs, results := p.FunctionalType()
	if len(inputs) != matrices {
		p.FailAt(s.Loc.Pos, "'%s' needs one type for each of A, B and C, but has %d", s.Def.Name, len(inputs))
	}
	for i, f := range fragments {
		if f.types == nil {
			s.AddGroup(p.ResolveEach(operands[i], inputs[i])...)
			continue
		}
		for _, v := range p.ResolveAll(operands[i], f.types) {
			s.AddGroup(v)
		}
	}
	for i, name := range multiplicandTypes {
		if inferred := ptxType(inputs[i], false); s.Attr(name) == nil && inferred != "" {
			s.Set(name, ir.EnumAttr("nvvm.mma_type", inferred))
		}
	}
	if s.Def.Name == "nvvm.mma.sp.block_scale" {
		s.Set("orderedMetadata", ir.Unit)
	}
	s.Types = results
}

func printMMA(p *asm.Printer, op *ir.Op) {
	var firsts []*ir.Value
	for _, f := range fragmentsOf(op.Def) {
		start, end := op.GroupSpan(f.group)
		if f.types != nil {
			end = start + len(f.types)
		} else if end > start {
			firsts = append(firsts, op.Operand(start))
		}
		p.Text(" " + f.keyword + "[")
		p.Values(op.Operands()[start:end])
		p.Text("]")
		if op.Is("nvvm.mma.sync") {
			p.Text(" ")
		}
	}
	elided := []string{ir.OperandSegments}
	if len(firsts) > 0 && ptxType(firsts[0].Type(), false) != "" {
		elided = append(elided, multiplicandTypes[:]...)
	}
	p.OpAttrs(op, elided...)
	p.Text(" : ")
	p.Signature(firsts, op.Results())
}
