package affine

import (
	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// MLIR defines dma_start and dma_wait in C++ alone, so the table lacks them.
// Each is a list of buffers with subscripts, then a count and perhaps a stride.
func defineDMA(d *ir.Dialect) {
	for _, op := range [...]dma{{"affine.dma_start", []string{"src_map", "dst_map", "tag_map"}}, {"affine.dma_wait", []string{"tag_map"}}} {
		def := d.DeclareOp(op.name, nil)
		def.Operands = []ir.Part{{Name: "operands", Arity: ir.Variadic}}
		asm.Syntax(op.parse, op.print, def)
		ir.VerifyHook.Set(op.verify, def)
		ir.EffectsHook.Set(op.effects, def)
	}
}

type dma struct {
	name string
	maps []string // the attribute with each buffer's subscripts
}

// split returns the buffers with their subscripts, and the other operands. It
// returns nil if the operands do not fit the maps.
func (d dma) split(op *ir.Op) (buffers []*ir.Value, subscripts []Bound, rest []*ir.Value) {
	rest = op.Operands()
	for _, name := range d.maps {
		if op.Attr(name).Kind() != ir.AffineMapAttr || len(rest) <= op.Attr(name).Map().Inputs() {
			return nil, nil, nil
		}
		m := op.Attr(name).Map()
		buffers, subscripts, rest = append(buffers, rest[0]), append(subscripts, Bound{m, rest[1 : 1+m.Inputs()]}), rest[1+m.Inputs():]
	}
	return buffers, subscripts, rest
}

func (d dma) parse(p *asm.Parser, s *ir.State) {
	targets := ir.Each(d.maps, func(name string) subscripted {
		defer p.Expect(",")
		return parseSubscripted(p, s, name)
	})
	rest := p.ResolveEach(p.Operands(), ir.Index)
	p.Expect(":")
	types := p.Types()
	if len(types) != len(targets) {
		p.FailAt(s.Loc.Pos, "expected the types of %d buffers, but found %d", len(targets), len(types))
	}
	for i, target := range targets {
		target.addTo(p, s, types[i])
	}
	s.Operands = append(s.Operands, rest...)
}

func (d dma) print(p *asm.Printer, op *ir.Op) {
	buffers, subscripts, rest := d.split(op)
	for i, buffer := range buffers {
		printSubscripted(p, buffer, subscripts[i])
		p.Text(",")
	}
	p.Text(" ")
	p.Values(rest)
	p.Text(" : ")
	p.TypesOf(buffers)
}

func (d dma) verify(op *ir.Op) error {
	buffers, subscripts, rest := d.split(op)
	if len(rest) != 1 && len(rest) != len(d.maps) || len(op.Results()) > 0 {
		return op.Errorf("needs its buffers with their subscripts, then a count, and for a transfer perhaps two stride operands")
	}
	for i, buffer := range buffers {
		if buffer.Type().Kind() != ir.MemRefType {
			return op.Errorf("needs ranked memrefs, but has %v", buffer.Type())
		}
		if err := verifyInputs(op, subscripts[i].Operands, len(subscripts[i].Operands), 0); err != nil {
			return err
		}
	}
	return nil
}

func (d dma) effects(op *ir.Op) []ir.Effect {
	buffers, _, _ := d.split(op)
	return ir.Each(buffers, func(buffer *ir.Value) ir.Effect { return ir.Effect{Kind: ir.Read | ir.Write, On: buffer} })
}
