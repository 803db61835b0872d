// Package scalar owns the meaning of operations on single numbers. The arith,
// index, math, llvm, vector and TOSA dialects all take theirs from here.
package scalar

import (
	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
)

// Spec is what an operation needs to know before it sees any number.
type Spec struct {
	// In is the type of the first operand, and Out that of the result.
	In, Out *ir.Type
	// NSW and NUW promise no signed or unsigned wrap. Exact promises that no bit is lost.
	NSW, NUW, Exact bool
}

// On returns the Spec of a plain operation within one type.
func On(t *ir.Type) Spec { return Spec{In: t, Out: t} }

// Op makes the formula of an operation.
type Op func(Spec) interp.Formula

// SpecOf reads a Spec from an elementwise op.
func SpecOf(op *ir.Op) Spec {
	const nsw, nuw = 1, 2
	flags := op.Attr("overflowFlags").EnumValue()
	return Spec{
		In: numberIn(op.Operand(0).Type()), Out: numberIn(op.Type()), NSW: flags&nsw != 0, NUW: flags&nuw != 0,
		Exact: op.Attr("isExact").Bool() || op.Attr("isDisjoint").Bool() || op.Attr("nonNeg").Bool(),
	}
}

// numberIn returns the type of the numbers that a value of type t is made of.
func numberIn(t *ir.Type) *ir.Type {
	if t.Elem().Is("llvm.ptr") {
		return ir.I64
	}
	return quant.Storage(t.Elem())
}

// Convert returns the elements of a, taken to another type by op. Those that have it stay.
func (op Op) Convert(m *interp.Machine, a *interp.Array, to *ir.Type) *interp.Array {
	if a.Type() == to {
		return a
	}
	return m.Map(m.Kernel(op(Spec{In: numberIn(a.Type()), Out: numberIn(to)}), a.Type()), to, a)
}

// Map applies op to each element of arrays of one type and shape.
func (op Op) Map(m *interp.Machine, operands ...*interp.Array) *interp.Array {
	t := operands[0].Type()
	return m.Map(op.Kernel(m, numberIn(t), len(operands)), t, operands...)
}

// Rule returns the rule of an elementwise op, from an operation for each result.
func Rule(ops ...Op) interp.Rule {
	return func(s *interp.Site) interp.Step {
		spec := SpecOf(s.Op)
		return s.Elementwise(ir.Each(ops, func(op Op) interp.Formula { return op(spec) })...)
	}
}

// AddRules adds the Rule of each operation to rules, and returns them.
func AddRules(rules interp.Rules, ops map[string]Op) interp.Rules {
	for name, op := range ops {
		rules[name] = Rule(op)
	}
	return rules
}

// RuleBy is Rule for an op whose attributes choose the operation.
func RuleBy(choose func(*ir.Op) Op) interp.Rule {
	return func(s *interp.Site) interp.Step { return Rule(choose(s.Op))(s) }
}

// Kernel binds op to a number of operands of type t.
func (op Op) Kernel(m *interp.Machine, t *ir.Type, operands int) *interp.Kernel {
	return m.Kernel(op(On(t)), []*ir.Type{t, t, t}[:operands]...)
}

// Unary returns a formula of one operand that cannot fault.
func Unary(compute func(x num.Int) num.Int) interp.Formula {
	return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) { return compute(x), nil }}
}

// Binary returns a formula of two operands that cannot fault.
func Binary(compute func(x, y num.Int) num.Int) interp.Formula {
	return interp.Formula{Exact: func(x, y, _ num.Int) (num.Int, *interp.Fault) { return compute(x, y), nil }}
}

// withFast adds a fast form to a formula, if the types fit a word.
func (s Spec) withFast(formula interp.Formula, fast func(x, y uint64) (uint64, bool)) interp.Formula {
	if s.In.Width() <= 64 && s.Out.Width() <= 64 {
		formula.Fast = fast
	}
	return formula
}

// When returns fault if a rule is broken, and otherwise nil.
func When(broken bool, fault *interp.Fault) *interp.Fault {
	if broken {
		return fault
	}
	return nil
}

// Combiner returns the operation on t that a reduction or an atomic update
// calls kind, in any dialect's spelling, and the value that it leaves alone.
func Combiner(kind string, t *ir.Type) (Op, interp.Value) {
	if t.IsFloat() {
		return floatCombiner(kind, t.Format())
	}
	switch width := t.Width(); kind {
	case "add", "addi":
		return Add, interp.IntOf(t, 0)
	case "mul", "muli":
		return Mul, interp.IntOf(t, 1)
	case "and", "andi", "_and":
		return And, interp.IntOf(t, -1)
	case "or", "ori", "_or":
		return Or, interp.IntOf(t, 0)
	case "xor", "xori", "_xor":
		return Xor, interp.IntOf(t, 0)
	case "minsi", "mins", "smin", "min":
		return MinS, interp.Number(num.MaxSigned(width))
	case "maxsi", "maxs", "smax", "max":
		return MaxS, interp.Number(num.MinSigned(width))
	case "minui", "minu", "umin":
		return MinU, interp.IntOf(t, -1)
	case "maxui", "maxu", "umax":
		return MaxU, interp.IntOf(t, 0)
	}
	panic(interp.Unsupported("combining %v with '%s'", t, kind))
}

func floatCombiner(kind string, format num.Format) (Op, interp.Value) {
	value := func(x num.Float) interp.Value { return interp.Number(x.Bits()) }
	furthest := func(negative bool) interp.Value {
		if format.HasInf() {
			return value(num.Inf(format, negative))
		}
		return value(num.Largest(format, negative))
	}
	switch kind {
	case "add", "addf", "fadd":
		return AddF, value(num.NewFloat(format, 0))
	case "mul", "mulf", "fmul":
		return MulF, value(num.NewFloat(format, 1))
	case "minnumf", "fmin":
		return MinNum, value(num.NaN(format))
	case "maxnumf", "fmax":
		return MaxNum, value(num.NaN(format))
	case "minimumf", "fminimum":
		return Minimum, furthest(false)
	case "maximumf", "fmaximum":
		return Maximum, furthest(true)
	}
	panic(interp.Unsupported("combining %v with '%s'", format, kind))
}
