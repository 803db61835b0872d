package ods

import (
	"slices"
	"strconv"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// verify checks all that the table states about an op.
func (s *spec) verify(op *ir.Op) error {
	if err := s.verifyInputs(op); err != nil {
		return err
	}
	if err := s.verifyValues(op, resultRole, op.Def.Results, op.Results()); err != nil {
		return err
	}
	if err := s.verifyFlow(op); err != nil {
		return err
	}
	for _, l := range s.links {
		if err := l.verify(op); err != nil {
			return err
		}
	}
	for _, check := range s.checks {
		if err := check(op); err != nil {
			return err
		}
	}
	if infer := InferHook.Of(op); infer != nil {
		return verifyInferred(op, infer)
	}
	return nil
}

func (s *spec) verifyInputs(op *ir.Op) error {
	for i, attr := range op.Props() {
		switch f := s.roles[attrRole][i]; {
		case attr == nil && !op.Def.Props[i].Optional:
			return op.Errorf("needs the attribute '%s'", f.name)
		case attr != nil && !f.acceptsAttr(attr):
			return op.Errorf("needs the attribute '%s' to be %s, but it is %v", f.name, f.expectation(), attr)
		}
	}
	return s.verifyValues(op, operandRole, op.Def.Operands, op.Operands())
}

var roleNames = [...]string{"operand", "result", "attribute", "region", "successor"}

func (s *spec) verifyValues(op *ir.Op, role role, parts []ir.Part, values []*ir.Value) error {
	var sizes *ir.Attr
	if role == operandRole && op.Has(ir.SizedOperands) {
		sizes = op.Attr(ir.OperandSegments)
	} else if role == resultRole && op.Has(ir.SizedResults) {
		sizes = op.Attr(ir.ResultSegments)
	}
	if err := verifyCount(op, role, parts, len(values), sizes); err != nil {
		return err
	}
	for i, f := range s.roles[role] {
		start, end := ir.Span(parts, i, len(values), sizes)
		if count := end - start; count > 1 && f.arity != ir.Variadic || count == 0 && f.arity == ir.One {
			return op.Errorf("takes one %s, but has %d", f.title(start), count)
		}
		if f.nested != "" && !sumsTo(op.Attr(f.nested).Ints(), end-start) {
			return op.Errorf("needs the sizes in '%s' to add up to %d", f.nested, end-start)
		}
		for j := start; j < end; j++ {
			if t := values[j].Type(); !f.acceptsType(t) {
				return op.Errorf("needs %s to be %s, but it is %v", f.title(j), f.expectation(), t)
			}
		}
	}
	return nil
}

// title names item i of a field in a message.
func (f *field) title(i int) string {
	if f.name == "" || f.arity == ir.Variadic {
		return roleNames[f.role] + " #" + strconv.Itoa(i)
	}
	return roleNames[f.role] + " '" + f.name + "'"
}

func sumsTo(sizes []int64, total int) bool {
	for _, size := range sizes {
		if total -= int(size); size < 0 {
			return false
		}
	}
	return total == 0
}

func verifyCount(op *ir.Op, role role, parts []ir.Part, count int, sizes *ir.Attr) error {
	noun := roleNames[role]
	if sizes != nil {
		if len(sizes.Ints()) != len(parts) || !sumsTo(sizes.Ints(), count) {
			return op.Errorf("needs %d %s segment sizes that add up to %d, but has %v", len(parts), noun, count, sizes)
		}
		return nil
	}
	fixed := 0
	for _, part := range parts {
		if part.Arity == ir.One {
			fixed++
		}
	}
	switch variable := len(parts) - fixed; {
	case variable == 0 && count != fixed:
		return op.Errorf("takes %s, but has %d", diag.Plural(fixed, noun), count)
	case count < fixed:
		return op.Errorf("takes at least %s, but has %d", diag.Plural(fixed, noun), count)
	case variable > 1 && (count-fixed)%variable != 0:
		return op.Errorf("needs its groups of %ss to be equally long", noun)
	}
	return nil
}

func (s *spec) verifyFlow(op *ir.Op) error {
	if err := verifyCount(op, successorRole, op.Def.Successors, len(op.Successors()), nil); err != nil {
		return err
	}
	if err := verifyCount(op, regionRole, op.Def.Regions, len(op.Regions()), nil); err != nil {
		return err
	}
	for _, f := range s.roles[regionRole] {
		for i, region := range portion(f, op.Regions()) {
			if op.Has(ir.SingleBlock) && region.Entry() != region.Last() {
				return op.Errorf("takes at most one block in %s", f.title(i))
			}
			if f.check != nil && !holds(f.check, scope{subject: region}) {
				return op.Errorf("needs %s to be a list of blocks %s", f.title(i), describe(f.check))
			}
		}
	}
	return nil
}

// typeIn returns the type of a field in op, or its list of types, or nil.
func (f *field) typeIn(op *ir.Op) any {
	value := f.evalIn(op)
	if attr, ok := value.(*ir.Attr); ok {
		return attrType(attr)
	}
	return value
}

func attrType(attr *ir.Attr) *ir.Type {
	if attr.Type() == nil {
		return ir.None
	}
	return attr.Type()
}

// follow returns what the link makes of its source's type.
func (l link) follow(from any) any {
	if l.transform == nil {
		return from
	}
	t, isType := from.(*ir.Type)
	if !isType || t == nil || l.followed == nil {
		return eval(l.transform, scope{subject: from})
	}
	known := &l.followed[t.Hash()%uint64(len(l.followed))]
	if pair := known.Load(); pair != nil && pair[0] == t {
		return pair[1]
	}
	result := eval(l.transform, scope{subject: from})
	if made, ok := result.(*ir.Type); ok {
		known.Store(&[2]*ir.Type{t, made})
	}
	return result
}

func (l link) verify(op *ir.Op) error {
	from, got := l.from.typeIn(op), l.to.typeIn(op)
	if from == nil || got == nil {
		return nil
	}
	want := l.follow(from)
	if _, isUnsure := want.(unsure); isUnsure || equal(want, got) {
		return nil
	}
	if list, ok := got.([]any); ok && !slices.ContainsFunc(list, func(t any) bool { return !equal(t, want) }) {
		return nil
	}
	if list, ok := want.([]any); ok && l.to.arity == ir.Variadic && len(list) != len(got.([]any)) {
		return op.Errorf("needs %s in '%s' to go with '%s', but has %d", diag.Plural(len(list), "value"), l.to.name, l.from.name, len(got.([]any)))
	}
	return op.Errorf("needs '%s' to have type %v, to go with '%s', but it has %v", l.to.name, want, l.from.name, got)
}

func verifyInferred(op *ir.Op, infer func(*ir.Op) ([]*ir.Type, error)) error {
	want, err := infer(op)
	if err != nil {
		return err
	}
	if !ir.HaveTypes(op.Results(), want) {
		return op.Errorf("must have the result types %v, but has %v", want, ir.TypesOf(op.Results()))
	}
	return nil
}
