package dataflow

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Constants is the domain in which a value is one constant, or unknown.
type Constants struct{}

// Known is a fact of Constants. The zero Known is the unknown value.
type Known struct {
	Value *ir.Attr
	// Dialect can build the constant.
	Dialect *ir.Dialect
}

// Unknown is part of Domain.
func (Constants) Unknown(*ir.Value) Fact { return Known{} }

// Join is part of Domain.
func (Constants) Join(_ *ir.Value, a, b Fact, _ int) Fact {
	if a.(Known).Value == b.(Known).Value {
		return a
	}
	return Known{}
}

// Args is part of Domain.
func (Constants) Args(*Solution, *ir.Region) []Fact { return nil }

// Constant is part of Domain.
func (Constants) Constant(_ *ir.Value, fact Fact) *ir.Attr { return fact.(Known).Value }

// Results asks op's folder, on a copy of op whose known operands are constants.
func (Constants) Results(s *Solution, op *ir.Op) []Fact {
	if value := op.Result().Constant(); value != nil {
		return []Fact{Known{value, op.Def.Dialect}}
	}
	if rewrite.FoldHook.Of(op) == nil && !op.Def.HasTag("CastOpInterface") {
		return nil
	}
	b := ir.Builder{Point: ir.Before(op), Loc: op.Loc}
	var made []*ir.Op
	b.Inserted = func(op *ir.Op) { made = append(made, op) }
	defer func() {
		for _, op := range slices.Backward(made) {
			op.Erase()
		}
	}()
	var standIns ir.Mapping
	for _, v := range op.Operands() {
		if known := s.Of(v).(Known); known.Value != nil && v.Constant() == nil {
			if constant := known.Build(&b, v.Type()); constant != nil {
				standIns.Map(v, constant)
			}
		}
	}
	trial := b.Clone(op, &standIns)
	folded := rewrite.Fold(trial)
	if folded.Found() && folded.Results() == nil {
		folded = rewrite.Fold(trial) // it may only have sorted its operands
	}
	return ir.Each(folded.Results(), func(result rewrite.Folded) Fact {
		switch {
		case result.Attr != nil:
			return Known{result.Attr, op.Def.Dialect}
		case result.Value.Constant() != nil:
			return Known{result.Value.Constant(), result.Value.Op().Def.Dialect}
		}
		return nil
	})
}

// Build makes the constant, or returns nil if it cannot.
func (k Known) Build(b *ir.Builder, t *ir.Type) *ir.Value {
	if build := rewrite.MaterializeHook.For(k.Dialect); build != nil {
		return build(b, k.Value, t)
	}
	return nil
}
