package ir

import "slices"

// OperandSpan returns which operands belong to Def.Operands[group].
func (op *Op) OperandSpan(group int) (start, end int) {
	var sizes *Attr
	if op.Has(SizedOperands) {
		sizes = op.Attr(OperandSegments)
	}
	return Span(op.Def.Operands, group, len(op.operands), sizes)
}

// ResultSpan returns which results belong to Def.Results[group].
func (op *Op) ResultSpan(group int) (start, end int) {
	var sizes *Attr
	if op.Has(SizedResults) {
		sizes = op.Attr(ResultSegments)
	}
	return Span(op.Def.Results, group, len(op.results), sizes)
}

// GroupSpan returns which operands belong to the named group.
func (op *Op) GroupSpan(name string) (start, end int) {
	return op.OperandSpan(op.partIndex(op.Def.Operands, name))
}

func (op *Op) partIndex(parts []Part, name string) int {
	index := PartIndex(parts, name)
	if index < 0 {
		panic(op.Name() + " has no group " + name)
	}
	return index
}

// Group returns the operands that the op's definition calls name.
func (op *Op) Group(name string) []*Value {
	start, end := op.GroupSpan(name)
	return op.operands[start:end:end]
}

// Input returns the one operand called name, or nil if it is optional and absent.
func (op *Op) Input(name string) *Value {
	if group := op.Group(name); len(group) > 0 {
		return group[0]
	}
	return nil
}

// ResultGroup returns the results that the op's definition calls name.
func (op *Op) ResultGroup(name string) []*Value {
	start, end := op.ResultSpan(op.partIndex(op.Def.Results, name))
	return op.results[start:end:end]
}

// SetGroup replaces the operands called name, and keeps segment sizes in step.
func (op *Op) SetGroup(name string, values ...*Value) {
	group := op.partIndex(op.Def.Operands, name)
	start, end := op.OperandSpan(group)
	op.SetOperands(slices.Concat(op.operands[:start], values, op.operands[end:]))
	if op.Has(SizedOperands) {
		sizes := slices.Clone(op.Attr(OperandSegments).ints)
		sizes[group] = int64(len(values))
		op.SetAttr(OperandSegments, DenseArray(I32, sizes...))
	}
}
