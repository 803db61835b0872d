package spirv

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func defineComposites(d *ir.Dialect) {
	asm.Syntax(parseMemberAccess, printMemberAccess, d.Ops("CompositeExtract CompositeInsert")...)
	ir.VerifyHook.Set(verifyMemberAccess, d.Ops("CompositeExtract CompositeInsert")...)
	ir.VerifyHook.Set(verifyChain, d.Ops("AccessChain PtrAccessChain InBoundsPtrAccessChain")...)
	ir.VerifyHook.Set(verifyConstruct, d.Op("CompositeConstruct"))
	ir.VerifyHook.Set(verifyShuffle, d.Op("VectorShuffle"))
}

// Extract builds member i of a composite.
func Extract(b *ir.Builder, composite *ir.Value, i int64) *ir.Value {
	indices := ir.With("indices", ir.Array(ir.Integer(ir.I32, i)))
	return b.ValueWith("spirv.CompositeExtract", MemberAt(composite.Type(), i), ir.List(composite), indices)
}

// descend returns member i of t, or nil if there is none.
func descend(t *ir.Type, i int64) *ir.Type {
	if !isComposite(t) || MemberCount(t) != ir.Dynamic && (i < 0 || i >= MemberCount(t)) {
		return nil
	}
	return MemberAt(t, i)
}

// nestedMember follows an array of indices into t. It returns nil if they lead nowhere.
func nestedMember(t *ir.Type, indices *ir.Attr) *ir.Type {
	if indices.Kind() != ir.ArrayAttr || len(indices.Elems()) == 0 {
		return nil
	}
	for _, index := range indices.Elems() {
		if t = descend(t, index.Int64()); t == nil || index.Kind() != ir.IntegerAttr {
			return nil
		}
	}
	return t
}

const noMember = "needs indices that lead to a member of %v, but has %v"

func parseMemberAccess(p *asm.Parser, s *ir.State) {
	operands, indices := p.Operands(), p.Attr()
	s.Set("indices", indices)
	types := ir.List(parseColonType(p))
	result := nestedMember(types[0], indices)
	if s.Def.Name == "spirv.CompositeInsert" {
		p.Expect("into")
		result = p.Type()
		types = append(types, result)
	} else if result == nil {
		p.FailAt(s.Loc.Pos, "'%s' "+noMember, s.Def.Name, types[0], indices)
	}
	s.Operands, s.Types = p.ResolveAll(operands, types), ir.List(result)
}

func printMemberAccess(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Values(op.Operands())
	p.Attr(op.Attr("indices"))
	if printColonType(p, op.Operand(0).Type()); op.Is("spirv.CompositeInsert") {
		p.Text(" into ")
		p.Type(op.Type())
	}
}

func verifyMemberAccess(op *ir.Op) error {
	whole := op.Input("composite").Type()
	switch member := nestedMember(whole, op.Attr("indices")); {
	case member == nil:
		return op.Errorf(noMember, whole, op.Attr("indices"))
	case op.Is("spirv.CompositeExtract"):
		return verifyResult(op, member)
	case !sameType(member, op.Operand(0).Type()):
		return op.Errorf("needs an object of type %v, but has %v", member, op.Operand(0).Type())
	}
	return verifyResult(op, whole)
}

func verifyChain(op *ir.Op) error {
	base := op.Operand(0).Type()
	t := Pointee(base)
	for i, v := range op.Group("indices") {
		index := int64(0)
		if t.Is(StructName) {
			if v.From("spirv.Constant") == nil {
				return op.Errorf("needs index %d, which goes into a struct, to be a 'spirv.Constant'", i)
			}
			index = v.Constant().Int64()
		}
		member := descend(t, index)
		if member == nil {
			return op.Errorf("needs index %d to pick a member of %v", i, t)
		}
		t = member
	}
	return verifyResult(op, Ptr(t, StorageClass(base)))
}

func verifyConstruct(op *ir.Op) error {
	t, parts := op.Type(), op.Operands()
	count := MemberCount(t)
	if t.Is(CoopMatrixName) {
		count = 1
	}
	if count == int64(len(parts)) {
		want := make([]*ir.Type, count)
		for i := range want {
			want[i] = MemberAt(t, int64(i))
		}
		return iface.VerifyTypes(op, "operand", parts, want, "its result")
	}
	for _, part := range parts {
		count -= Lanes(part.Type())
	}
	if !t.IsVector() || count != 0 || slices.ContainsFunc(parts, func(v *ir.Value) bool { return v.Type().Elem() != t.Elem() }) {
		return op.Errorf("needs one operand for each member of %v, or scalars and vectors that add up to a vector", t)
	}
	return nil
}

func verifyShuffle(op *ir.Op) error {
	picks, count := op.Attr("components").Ints(), Lanes(op.Operand(0).Type())+Lanes(op.Operand(1).Type())
	if int64(len(picks)) != Lanes(op.Type()) || slices.Min(picks) < -1 || slices.Max(picks) >= count {
		return op.Errorf("needs %d components, each below %d or else 0xffffffff", Lanes(op.Type()), count)
	}
	return nil
}
