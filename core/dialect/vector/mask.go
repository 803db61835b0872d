package vector

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func defineMaskVerifiers(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyConstantMask, d.Op("constant_mask"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return verifyMaskBounds(op, len(op.Operands())) }, d.Op("create_mask"))
	ir.VerifyHook.Set(verifyMask, d.Op("mask"))
	ir.VerifyRegionsHook.Set(verifyMaskType, d.Op("mask"))
}

// Masked returns the op inside a vector.mask, or nil if there is none.
func Masked(mask *ir.Op) *ir.Op { return mask.Body().Last().Prev() }

// MaskAround returns the mask that a vector.mask puts on op, or nil.
func MaskAround(op *ir.Op) *ir.Value {
	if parent := op.Parent(); parent.Is("vector.mask") {
		return parent.Operand(0)
	}
	return nil
}

// Outermost returns the vector.mask around op, or else op.
func Outermost(op *ir.Op) *ir.Op {
	if MaskAround(op) != nil {
		return op.Parent()
	}
	return op
}

// WithMask puts the op that has just been built for v inside a vector.mask, unless mask is nil.
func WithMask(b *ir.Builder, v, mask *ir.Value) *ir.Value {
	if mask == nil {
		return v
	}
	op := b.Op("vector.mask", ir.List(v.Type()), ir.List(mask))
	b.Fill(op.Region(0), nil, func([]*ir.Value) {
		b.Block.Append(v.Op())
		b.Do("vector.yield", v)
	})
	return op.Result()
}

// MaskType returns the type of the mask that a vector.mask around op must have.
func MaskType(op *ir.Op) *ir.Type {
	switch op.Name() {
	case "vector.contract":
		return Of(IterationSpace(op), ir.I1)
	case "vector.transfer_read", "vector.transfer_write":
		return TransferMaskType(Moved(op).Type(), op.Attr("permutation_map").Map())
	case "vector.reduction", "vector.multi_reduction":
		return op.Operand(0).Type().WithElem(ir.I1)
	}
	return op.Type().WithElem(ir.I1)
}

func parseMask(p *asm.Parser, s *ir.State) {
	operands, body := p.Operands(), s.AddRegion()
	p.Region(body)
	if block := body.Entry(); block != nil && block.First() != nil && block.First() == block.Last() && !block.Last().Is("vector.yield") {
		b := ir.Builder{Point: ir.EndOf(block), Loc: s.Loc}
		b.Do("vector.yield", block.First().Results()...)
	}
	body.EnsureTerminator("vector.yield", s.Loc)
	p.AttrDict(s)
	p.Expect(":")
	types := ir.List(p.Type())
	if s.Types = p.ArrowTypes(); len(operands) > 1 {
		if len(s.Types) == 0 {
			p.FailAt(s.Loc.Pos, "'vector.mask' can have a value to pass through only if it has a result")
		}
		types = append(types, s.Types[0])
	}
	s.Operands = p.ResolveAll(operands, types)
}

func printMask(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Values(op.Operands())
	p.Text(" { ")
	p.BareOp(op.Body().First())
	p.Text(" }")
	p.OpAttrs(op)
	p.Text(" : ")
	if p.Type(op.Operand(0).Type()); len(op.Results()) > 0 {
		p.Text(" -> ")
		p.TypesOf(op.Results())
	}
}

func verifyMask(op *ir.Op) error {
	yield := op.Body().Last()
	if !yield.Is("vector.yield") {
		return op.Errorf("must end with 'vector.yield'")
	}
	switch inner := Masked(op); {
	case inner == nil:
	case inner.Prev() != nil:
		return op.Errorf("can mask only one op")
	case !inner.Def.HasTag("MaskableOpInterface"):
		return op.Errorf("cannot mask '%s'", inner.Name())
	case !slices.Equal(inner.Results(), yield.Operands()):
		return op.Errorf("must yield the results of the op that it masks")
	case op.Input("passthru") != nil && !inner.Is("vector.transfer_read"):
		return op.Errorf("cannot pass a value through '%s'", inner.Name())
	case op.Input("passthru") != nil && !ir.SameTypes(op.Group("passthru"), op.Results()):
		return op.Errorf("needs the value that it passes through to have the type of its result")
	}
	return iface.VerifyTypes(op, "result", op.Results(), ir.TypesOf(yield.Operands()), "what it yields")
}

func verifyMaskType(op *ir.Op) error {
	if inner := Masked(op); inner != nil && MaskType(inner) != op.Operand(0).Type() {
		return op.Errorf("needs a mask of type %v, but has %v", MaskType(inner), op.Operand(0).Type())
	}
	return nil
}

func verifyMaskBounds(op *ir.Op, count int) error {
	if want := max(1, op.Type().Rank()); count != want {
		return op.Errorf("needs %d sizes for %v, but has %d", want, op.Type(), count)
	}
	return nil
}

func verifyConstantMask(op *ir.Op) error {
	sizes, dims := op.Attr("mask_dim_sizes").Ints(), append(Dims(op.Type()), Dim{Size: 1})
	if err := verifyMaskBounds(op, len(sizes)); err != nil {
		return err
	}
	for i, size := range sizes {
		switch {
		case size < 0 || size > dims[i].Size:
			return op.Errorf("cannot set %d elements in dimension %d of %v", size, i, op.Type())
		case dims[i].Scalable && size != 0 && size != dims[i].Size:
			return op.Errorf("must set all or none of the scalable dimension %d", i)
		case (size == 0) != (sizes[0] == 0):
			return op.Errorf("needs all its sizes to be 0 if one is")
		}
	}
	return nil
}
