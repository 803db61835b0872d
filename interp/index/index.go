// Package index gives the index dialect its meaning. An index has 64 bits.
package index

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	const signed, unsigned = true, false
	rules := interp.Rules{
		"constant":      interp.Literal("value"),
		"bool.constant": interp.Literal("value"),
		"sizeof":        interp.Constant(func(*interp.Machine, *ir.Op) interp.Value { return interp.Int(int64(ir.Index.Width())) }),
		"cmp":           scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.Compare(op.Enum("pred")) }),
	}
	return scalar.AddRules(rules, map[string]scalar.Op{
		"add": scalar.Add, "sub": scalar.Sub, "mul": scalar.Mul, "and": scalar.And, "or": scalar.Or, "xor": scalar.Xor,
		"divs": scalar.Div(signed), "divu": scalar.Div(unsigned), "rems": scalar.Rem(signed), "remu": scalar.Rem(unsigned),
		"ceildivs": scalar.CeilDiv(signed), "ceildivu": scalar.CeilDiv(unsigned), "floordivs": scalar.FloorDiv,
		"shl": scalar.Shl, "shrs": scalar.Shr(signed), "shru": scalar.Shr(unsigned),
		"mins": scalar.MinS, "minu": scalar.MinU, "maxs": scalar.MaxS, "maxu": scalar.MaxU,
		"casts": scalar.Resize(signed), "castu": scalar.Resize(unsigned),
	})
}
