package llvmconv

import (
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// OneToOne returns rules that rename ops of a dialect. Each word of table is
// "from:to", or one name for both, without the dialects' prefixes; prefix goes
// in front of each new name.
func OneToOne(dialect, prefix, table string) (rules []Rule) {
	for word := range strings.FieldsSeq(table) {
		from, to, renamed := strings.Cut(word, ":")
		if !renamed {
			to = from
		}
		name := prefix + to
		rules = append(rules, Rule{dialect + "." + from, func(e Emitter, op *ir.Op, in rewrite.Operands) bool {
			return e.Rename(op, name, in.All())
		}})
	}
	return rules
}

// Rename replaces op, which has one result, by the named op with the same attributes.
func (e Emitter) Rename(op *ir.Op, name string, operands []*ir.Value, extra ...ir.Named) bool {
	attrs := append(AttrsFor(op, name), extra...)
	return e.Elementwise(op, operands, func(t *ir.Type, operands []*ir.Value) *ir.Value {
		return e.ValueWith(name, t, operands, attrs...)
	})
}

// AttrsFor returns op's attributes as the named op of the llvm dialect spells them.
func AttrsFor(op *ir.Op, name string) []ir.Named {
	attrs, def := op.Attrs(), ir.MustOp(name)
	for i, attr := range attrs {
		to := attr.Name
		if to == "fastmath" {
			to = "fastmathFlags"
		} else if to != "overflowFlags" {
			continue
		}
		if prop := def.PropIndex(to); prop >= 0 && op.Def.PropIndex(attr.Name) >= 0 {
			attrs[i] = ir.With(to, def.Props[prop].Wrap(flagsFor(op, attr, def.Props[prop].Enum)))
		}
	}
	return attrs
}

// flagsFor translates a set of flags by their names, since the dialects number them differently.
func flagsFor(op *ir.Op, attr ir.Named, to *ir.Enum) (flags int64) {
	if attr.Value.EnumValue() == 0 {
		return 0
	}
	for _, flag := range to.Cases {
		if op.HasFlag(attr.Name, flag.Name) {
			flags |= flag.Value
		}
	}
	return flags
}

// FastMath returns op's fastmath flags as an attribute for ops of the llvm dialect.
func FastMath(op *ir.Op) ir.Named {
	for _, attr := range AttrsFor(op, "llvm.fadd") {
		if attr.Name == "fastmathFlags" {
			return attr
		}
	}
	return ir.With("fastmathFlags", nil)
}

// Elementwise replaces op by what build makes of the operands, with the result
// type t. A vector of several dimensions is an array, so build then runs for each row.
func (e Emitter) Elementwise(op *ir.Op, operands []*ir.Value, build func(t *ir.Type, operands []*ir.Value) *ir.Value) bool {
	t := e.Type(op.Type())
	if t == nil {
		return e.Decline("its result type has no form in LLVM")
	}
	if len(operands) == 0 || !operands[0].Type().Is(llvm.ArrayName) || !op.Type().IsVector() {
		return e.Replace(op, build(t, operands))
	}
	rows := op.Type().Shape()[:op.Type().Rank()-1]
	result := e.Poison(t)
	for position := range rewrite.Unrolled(op, rows) {
		row := ir.Each(operands, func(v *ir.Value) *ir.Value { return e.Extract(v, position...) })
		result = e.Put(result, build(llvm.MemberAt(t, position...), row), position...)
	}
	return e.Replace(op, result)
}
