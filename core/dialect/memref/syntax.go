package memref

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func defineSyntax(d *ir.Dialect) {
	asm.Syntax(parseScope, printScope, d.Op("alloca_scope"))
	asm.Syntax(parseDMA, printDMA, d.Op("dma_start"))
	asm.Syntax(parseAtomic, printAtomic, d.Op("generic_atomic_rmw"))
	asm.Syntax(parsePrefetch, printPrefetch, d.Op("prefetch"))
	asm.Syntax(parseTranspose, printTranspose, d.Op("transpose"))
	ods.AddDirective(d, "GlobalMemrefOpTypeAndInitialValue", ods.Directive{Parse: parseInitial, Print: printInitial})
}

func parseScope(p *asm.Parser, s *ir.State) {
	s.Types = append(s.Types, p.ArrowTypes()...)
	iface.ParseImplicitRegion(p, s)
	p.AttrDict(s)
}

func printScope(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	iface.PrintResultList(p, op)
	iface.PrintImplicitRegion(p, op.Region(0))
	p.OpAttrs(op)
}

// access is a buffer with its indices, as in %buffer[%i, %j].
type access struct {
	buffer  asm.Operand
	indices []asm.Operand
}

func parseAccess(p *asm.Parser) access { return access{p.Operand(), p.OperandsIn("[", "]")} }

func (a access) resolve(p *asm.Parser, t *ir.Type) []*ir.Value {
	return append(ir.List(p.Resolve(a.buffer, t)), p.ResolveEach(a.indices, ir.Index)...)
}

func printAccess(p *asm.Printer, values []*ir.Value) {
	p.Text(" ")
	p.Value(values[0])
	p.Text("[")
	p.Values(values[1:])
	p.Text("]")
}

// ParseType reads `: memref<...>`.
func ParseType(p *asm.Parser) *ir.Type {
	p.Expect(":")
	start, t := p.Pos(), p.Type()
	if t.Kind() != ir.MemRefType {
		p.FailAt(start, "expected a ranked memref type, but found %v", t)
	}
	return t
}

func parseAtomic(p *asm.Parser, s *ir.State) {
	target, t := parseAccess(p), ParseType(p)
	s.Operands, s.Types = target.resolve(p, t), append(s.Types, t.Elem())
	p.Region(s.AddRegion())
	p.AttrDict(s)
}

func printAtomic(p *asm.Printer, op *ir.Op) {
	printAccess(p, op.Operands())
	p.Text(" : ")
	p.Type(op.Operand(0).Type())
	p.Text(" ")
	p.Region(op.Region(0), 0)
	p.OpAttrs(op)
}

// ParsePrefetchHints reads `, read, locality<3>, data`.
func ParsePrefetchHints(p *asm.Parser, s *ir.State) {
	choose := func(name, yes, no string) {
		p.Expect(",")
		if s.Set(name, ir.Bool(p.Peek(yes))); !p.Accept(yes) && !p.Accept(no) {
			p.ExpectedHere("'" + yes + "' or '" + no + "'")
		}
	}
	choose("isWrite", "write", "read")
	p.Expect(",")
	p.Expect("locality")
	p.Expect("<")
	s.Set("localityHint", p.AttrOfType(ir.I32))
	p.Expect(">")
	choose("isDataCache", "data", "instr")
	p.AttrDict(s)
}

// PrintPrefetchHints writes what ParsePrefetchHints reads, and the buffer's type.
func PrintPrefetchHints(p *asm.Printer, op *ir.Op) {
	p.Text([...]string{", read", ", write"}[op.Attr("isWrite").Int64()] + ", locality<")
	p.Int(op.Attr("localityHint").Int64())
	p.Text([...]string{">, instr", ">, data"}[op.Attr("isDataCache").Int64()])
	p.AttrDict(op.Discardable().Entries())
	p.Text(" : ")
	p.Type(op.Operand(0).Type())
}

func parsePrefetch(p *asm.Parser, s *ir.State) {
	target := parseAccess(p)
	ParsePrefetchHints(p, s)
	s.Operands = target.resolve(p, ParseType(p))
}

func printPrefetch(p *asm.Printer, op *ir.Op) {
	printAccess(p, op.Operands())
	PrintPrefetchHints(p, op)
}

func parseTranspose(p *asm.Parser, s *ir.State) {
	source := p.Operand()
	s.Set("permutation", ir.AffineMap(p.AffineMap()))
	p.AttrDict(s)
	s.Operands = append(s.Operands, p.Resolve(source, ParseType(p)))
	p.Expect("to")
	s.Types = append(s.Types, p.Type())
}

func printTranspose(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Value(op.Operand(0))
	p.Text(" " + op.Attr("permutation").Text())
	p.OpAttrs(op, "permutation")
	p.Text(" : ")
	p.Type(op.Operand(0).Type())
	p.Text(" to ")
	p.Type(op.Type())
}

// A dma_start is `%source[..], %target[..], %count, %tag[..]`, then perhaps a
// stride and the elements per stride, then the three buffers' types.
func parseDMA(p *asm.Parser, s *ir.State) {
	source := parseAccess(p)
	p.Expect(",")
	target := parseAccess(p)
	p.Expect(",")
	count := ir.List(p.Operand())
	p.Expect(",")
	tag := parseAccess(p)
	var stride []asm.Operand
	if p.Accept(",") {
		stride = p.Operands()
	}
	p.AttrDict(s)
	p.Expect(":")
	types := p.Types()
	if len(types) != 3 {
		p.FailAt(s.Loc.Pos, "expected the types of the source, the target and the tag, but found %d types", len(types))
	}
	s.Operands = slices.Concat(source.resolve(p, types[0]), target.resolve(p, types[1]), p.ResolveEach(count, ir.Index),
		tag.resolve(p, types[2]), p.ResolveEach(stride, ir.Index))
}

// splitDMA returns a dma_start's source, target, count, tag and stride, or
// nil if its operands are not those.
func splitDMA(op *ir.Op) (parts [][]*ir.Value) {
	rest := op.Operands()
	for part := range 4 {
		if len(rest) == 0 || (rest[0].Type().Kind() == ir.MemRefType) == (part == 2) || len(rest) <= rest[0].Type().Rank() {
			return nil
		}
		length := 1 + rest[0].Type().Rank()
		parts, rest = append(parts, rest[:length]), rest[length:]
	}
	return append(parts, rest)
}

func printDMA(p *asm.Printer, op *ir.Op) {
	parts := splitDMA(op)
	printAccess(p, parts[0])
	p.Text(",")
	printAccess(p, parts[1])
	p.Text(", ")
	p.Values(parts[2])
	p.Text(",")
	if printAccess(p, parts[3]); len(parts[4]) > 0 {
		p.Text(", ")
		p.Values(parts[4])
	}
	p.OpAttrs(op)
	p.Text(" : ")
	p.TypesOf(ir.List(parts[0][0], parts[1][0], parts[3][0]))
}

func parseInitial(p *asm.Parser, args []*ods.Slot) {
	start, t := p.Pos(), p.Type()
	if t.Kind() != ir.MemRefType || !t.IsStatic() {
		p.FailAt(start, "expected a memref type with a static shape, but found %v", t)
	}
	switch args[0].Attr = ir.OfType(t); {
	case !p.Accept("="):
	case p.Accept("uninitialized"):
		args[1].Attr = ir.Unit
	default:
		args[1].Attr = p.AttrOfType(ir.Tensor(t.Shape(), t.Elem()))
	}
}

func printInitial(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	p.Attr(args[0].Attr)
	if initial := args[1].Attr; initial == ir.Unit {
		p.Text(" = uninitialized")
	} else if initial != nil {
		p.Text(" = ")
		p.AttrWithoutType(initial)
	}
}
