package ods

import (
	"slices"
	"strings"

	"mlirplay/core/ir"
)

// addTraitChecks turns an op's rules and builtin traits into checks.
func (s *spec) addTraitChecks(def *ir.OpDef) {
	for rule := range s.row.each("rule") {
		s.checks = append(s.checks, func(op *ir.Op) error {
			if !holds(rule.args[0], scope{op: op}) {
				return op.Errorf("requires that %s", phrase(rule.args[0]))
			}
			return nil
		})
	}
	if parents := s.row.find("parent").words(); parents != nil {
		s.checks = append(s.checks, func(op *ir.Op) error {
			if !slices.ContainsFunc(parents, op.Parent().Is) {
				return op.Errorf("must be directly inside '%s'", strings.Join(parents, "' or '"))
			}
			return nil
		})
	}
	for _, tag := range def.Tags {
		if check := traitCheck(tag); check != nil {
			s.checks = append(s.checks, check)
		}
	}
}

func traitCheck(tag string) func(*ir.Op) error {
	sameElem := func(a, b *ir.Type) bool { return a.Elem() == b.Elem() }
	switch tag {
	case "SameTypeOperands":
		return agreement("type", false, func(a, b *ir.Type) bool { return a == b })
	case "SameOperandsAndResultType":
		return agreement("type", true, func(a, b *ir.Type) bool {
			return sameElem(a, b) && ir.CompatibleShape(a, b) && a.Encoding() == b.Encoding()
		})
	case "SameOperandsElementType", "SameOperandsAndResultElementType":
		return agreement("element type", strings.Contains(tag, "Result"), sameElem)
	case "SameOperandsShape", "SameOperandsAndResultShape":
		return agreement("shape", strings.Contains(tag, "Result"), sameShape)
	case "SameOperandsAndResultRank":
		return agreement("rank", true, func(a, b *ir.Type) bool { return !a.IsRanked() || !b.IsRanked() || a.Rank() == b.Rank() })
	case "Elementwise":
		return verifyElementwise
	case "ResultsBroadcastableShape":
		return verifyBroadcast
	case "NoRegionArguments":
		return verifyNoRegionArguments
	case "SymbolOpInterface":
		return verifySymbol
	}
	return nil
}

func sameShape(a, b *ir.Type) bool { return ir.CompatibleShape(a, b) && a.Scalable() == b.Scalable() }

// agreement checks that all operands, and perhaps all results, are alike.
func agreement(aspect string, results bool, alike func(a, b *ir.Type) bool) func(*ir.Op) error {
	which := "operands"
	if results {
		which = "operands and results"
	}
	return func(op *ir.Op) error {
		lists := [2][]*ir.Value{op.Operands()}
		if results {
			lists[1] = op.Results()
		}
		// Likeness is not transitive where sizes are dynamic, so each type is
		// held against the two last different ones.
		var seen [2]*ir.Type
		for _, list := range lists {
			for _, v := range list {
				t := v.Type()
				if t == seen[0] {
					continue
				}
				for _, other := range seen {
					if other != nil && !alike(other, t) {
						return op.Errorf("needs all its %s to have the same %s, but has %v and %v", which, aspect, other, t)
					}
				}
				seen = [2]*ir.Type{t, seen[0]}
			}
		}
		return nil
	}
}

func isContainer(v *ir.Value) bool { return v.Type().IsVector() || v.Type().IsTensor() }

func verifyElementwise(op *ir.Op) error {
	first := slices.IndexFunc(op.Operands(), isContainer)
	if first < 0 {
		if slices.ContainsFunc(op.Results(), isContainer) {
			return op.Errorf("has only scalar operands, so its results must be scalars")
		}
		return nil
	}
	model := op.Operand(first).Type()
	for i, list := range [2][]*ir.Value{op.Operands(), op.Results()} {
		for _, v := range list {
			if t := v.Type(); (i == 1 || isContainer(v)) && (t.Kind() != model.Kind() || !sameShape(model, t)) {
				return op.Errorf("works element by element, so %v must have the kind and shape of %v", t, model)
			}
		}
	}
	return nil
}

// Broadcast returns the shape that two shapes broadcast to, aligned at their
// last dimensions. ok is false if they cannot.
func Broadcast(a, b []int64) (shape []int64, ok bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	shape = slices.Clone(a)
	for i, size := range b {
		switch wide := &shape[len(a)-len(b)+i]; {
		case *wide == 1 || *wide == ir.Dynamic && size != 1:
			*wide = size
		case size != 1 && !ir.CompatibleSize(*wide, size):
			return nil, false
		}
	}
	return shape, true
}

func verifyBroadcast(op *ir.Op) error {
	var shape []int64
	for _, v := range op.Operands() {
		if v.Type().IsRanked() {
			wider, ok := Broadcast(shape, v.Type().Shape())
			if !ok {
				return op.Errorf("has operands whose shapes cannot be broadcast together: %v", ir.TypesOf(op.Operands()))
			}
			shape = wider
		}
	}
	for _, v := range op.Results() {
		got := v.Type().Shape()
		if v.Type().IsRanked() && !slices.EqualFunc(got[max(0, len(got)-len(shape)):], shape, ir.CompatibleSize) {
			return op.Errorf("has the result type %v, but its operands broadcast to %v", v.Type(), v.Type().WithShape(shape))
		}
	}
	return nil
}

func verifyNoRegionArguments(op *ir.Op) error {
	for i, region := range op.Regions() {
		if !region.IsEmpty() && len(region.Entry().Args()) > 0 {
			return op.Errorf("takes no arguments in region #%d", i)
		}
	}
	return nil
}

func verifySymbol(op *ir.Op) error {
	if op.Attr(ir.SymName) == nil {
		return nil // the table has required it, unless the symbol is optional
	}
	if visibility := op.Attr(ir.SymVisibility); visibility != nil &&
		!slices.Contains([]string{"public", "private", "nested"}, visibility.Text()) {
		return op.Errorf(`needs its visibility to be "public", "private" or "nested", but it is %v`, visibility)
	}
	if parent := op.Parent(); parent != nil && parent.IsDefined() && !parent.Has(ir.SymbolTable) {
		return op.Errorf("defines a symbol, but '%s' around it is not a symbol table", parent.Name())
	}
	return nil
}
