// Package llvm gives the llvm dialect its meaning, on x86-64.
package llvm

import (
	"cmp"
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
	"mlirplay/interp/vector"
)

const signed, unsigned = true, false

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{
		"br": interp.Nothing, "cond_br": interp.BranchIf, "switch": interp.Switch, "unreachable": interp.Unreachable,
		"call": interp.Call, "return": interp.Nothing, "select": interp.Select,

		"mlir.constant": interp.Constant(constant), "mlir.addressof": addressOf, "mlir.poison": interp.Poisonous,
		"mlir.zero":  interp.Constant(func(m *interp.Machine, op *ir.Op) interp.Value { return m.Uniform(op.Type(), interp.Value{}) }),
		"mlir.undef": interp.Constant(func(m *interp.Machine, op *ir.Op) interp.Value { return m.Uniform(op.Type(), m.Uninitialised(op)) }),

		"alloca": interp.Gives(alloca), "load": load, "store": store, "getelementptr": elementPointer,
		"atomicrmw": interp.Gives(atomicUpdate), "cmpxchg": interp.Gives(compareExchange), "fence": interp.Nothing,

		"extractvalue": extractValue, "insertvalue": insertValue,
		"extractelement": interp.Gives(extractElement), "insertelement": interp.Gives(insertElement), "shufflevector": vector.Shuffle,

		"addrspacecast": interp.Forward,
		"freeze":        interp.Gives(func(f *interp.Frame, op *ir.Op) interp.Value { return freeze(f, f.Operand(0), op.Type()) }),
		"bitcast": interp.Gives(func(f *interp.Frame, op *ir.Op) interp.Value {
			return f.Bitcast(f.Operand(0), op.Operand(0).Type(), op.Type())
		}),
		"icmp": scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.Compare(op.Enum("predicate")) }),
		"fcmp": scalar.RuleBy(func(op *ir.Op) scalar.Op { return scalar.CompareF(op.Enum("predicate")) }),
	}
	for name, rule := range intrinsics() {
		rules["intr."+name] = rule
	}
	return scalar.AddRules(rules, map[string]scalar.Op{
		"add": scalar.Add, "sub": scalar.Sub, "mul": scalar.Mul, "and": scalar.And, "or": scalar.Or, "xor": scalar.Xor,
		"sdiv": scalar.Div(signed), "udiv": scalar.Div(unsigned), "srem": scalar.Rem(signed), "urem": scalar.Rem(unsigned),
		"shl": scalar.Shl, "ashr": scalar.Shr(signed), "lshr": scalar.Shr(unsigned),
		"fadd": scalar.AddF, "fsub": scalar.SubF, "fmul": scalar.MulF, "fdiv": scalar.DivF, "frem": scalar.RemF, "fneg": scalar.NegF,

		"sext": scalar.Resize(signed), "zext": scalar.Resize(unsigned), "trunc": scalar.Resize(unsigned),
		"ptrtoint": scalar.Resize(unsigned), "inttoptr": scalar.Resize(unsigned),
		"sitofp": scalar.ToFloat(signed), "uitofp": scalar.ToFloat(unsigned),
		"fptosi": scalar.ToInt(signed, num.TowardZero), "fptoui": scalar.ToInt(unsigned, num.TowardZero),
		"fpext": scalar.ConvertF(num.NearestEven), "fptrunc": scalar.ConvertF(num.NearestEven),
	})
}

// Constructors lists the functions that run before the entry.
func Constructors(module *ir.Op) []*ir.Attr { return byPriority(module, "ctors") }

// Destructors lists the functions that run after the entry.
func Destructors(module *ir.Op) []*ir.Attr {
	functions := byPriority(module, "dtors")
	slices.Reverse(functions)
	return functions
}

func byPriority(module *ir.Op, kind string) []*ir.Attr {
	var entries [][2]*ir.Attr
	for op := range module.Children() {
		if op.Is("llvm.mlir.global_" + kind) {
			for i, function := range op.Attr(kind).Elems() {
				entries = append(entries, [2]*ir.Attr{function, op.Attr("priorities").Elems()[i]})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b [2]*ir.Attr) int { return cmp.Compare(a[1].Int64(), b[1].Int64()) })
	return ir.Each(entries, func(entry [2]*ir.Attr) *ir.Attr { return entry[0] })
}
