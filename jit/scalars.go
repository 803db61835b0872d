package jit

import (
	"slices"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/core/num"
)

// WebAssembly's opcodes come in these orders. Each list starts at the opcode for i32 or f32.
var (
	integerOps      = strings.Fields("ctlz cttz ctpop add sub mul sdiv udiv srem urem and or xor shl ashr lshr")
	floatOps        = strings.Fields("fabs fneg ceil floor ftrunc roundeven sqrt fadd fsub fmul fdiv minimum maximum copysign")
	integerCompares = strings.Fields("eq ne slt ult sgt ugt sle ule sge uge")
	floatCompares   = strings.Fields("oeq une olt ogt ole oge")
	// Library are the functions of doubles that an Engine supplies.
	Library  = strings.Fields("pow atan2 acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh")
	composed = strings.Fields(`icmp fcmp smin smax umin umax abs fmuladd minnum maxnum trunc zext sext ptrtoint inttoptr
		fpext fptrunc sitofp uitofp fptosi fptoui`)
)

// arithmetic emits an op or a comparison from those lists.
func (c *code) arithmetic(k kind, name string) {
	tables := [...]struct {
		names       []string
		first, wide int
	}{{integerOps, 0x67, 0x79}, {floatOps, 0x8b, 0x99}, {integerCompares, 0x46, 0x51}, {floatCompares, 0x5b, 0x61}}
	for _, table := range tables {
		if i := slices.Index(table.names, name); i >= 0 {
			if k == i64 || k == f64 {
				table.first = table.wide
			}
			c.emit(byte(table.first + i))
			return
		}
	}
	panic("WebAssembly has no op called " + name)
}

// isNative reports whether compute knows a name, for the numbers in values.
func isNative(name string, values []*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool {
		t := v.Type().Elem()
		return !isScalar(t) || t.IsFloat() && t != ir.F32 && t != ir.F64
	}) && slices.ContainsFunc(ir.List(integerOps, floatOps, Library, composed), func(names []string) bool { return slices.Contains(names, name) })
}

func widthOf(t *ir.Type) int {
	if isPointer(t) {
		return 32
	}
	return t.Width()
}

// spareBits counts the high bits of a local that an integer does not use.
func spareBits(t *ir.Type) int64 { return int64(-widthOf(t) & 31) }

// pushAs pushes an integer, extended by its sign or by zeros.
func (f *function) pushAs(s slot, signed bool) {
	f.push(s)
	if k, spare := kindOf(s.t), spareBits(s.t); signed && spare > 0 && !s.t.IsFloat() {
		f.integer(k, spare)
		f.arithmetic(k, "shl")
		f.integer(k, spare)
		f.arithmetic(k, "ashr")
	}
}

// popWrapped is pop for an integer whose spare bits may be set.
func (f *function) popWrapped(t *ir.Type) slot {
	if spareBits(t) > 0 {
		f.integer(kindOf(t), int64(num.Mask(t.Width())))
		f.arithmetic(kindOf(t), "and")
	}
	return f.pop(t)
}

func (f *function) resize(s slot, t *ir.Type, signed bool) slot {
	if s.local == none {
		return constant(t, num.NewUint(widthOf(s.t), s.bits).Resize(widthOf(t), signed).Uint64())
	}
	f.pushAs(s, signed)
	switch from, to := kindOf(s.t), kindOf(t); {
	case from == to:
	case to == i32:
		f.emit(opWrap)
	case signed:
		f.emit(opExtendSigned)
	default:
		f.emit(opExtend)
	}
	return f.popWrapped(t)
}

func (f *function) choose(flag, then, otherwise slot) slot {
	f.push(then, otherwise, flag)
	f.emit(opSelect)
	return f.pop(then.t)
}

// compute applies a native op to scalars. predicate is that of a comparison.
func (f *function) compute(name, predicate string, t *ir.Type, in ...slot) slot {
	x, k := in[0], kindOf(in[0].t)
	do := func(name string, in ...slot) slot { return f.compute(name, "", t, in...) }
	// Conversions come in the order: from 32 bits, signed and not, then from 64.
	variant := func(signed string) byte {
		return byte(2*ir.Bool(k == i64 || k == f64).Int64() + ir.Bool(name != signed).Int64())
	}
	switch name {
	case "icmp":
		for _, s := range in {
			f.pushAs(s, predicate[0] == 's')
		}
		f.arithmetic(k, predicate)
		return f.pop(ir.I1)
	case "fcmp":
		return f.compareFloats(predicate, x, in[1])
	case "smin", "umin":
		return f.choose(f.compute("icmp", name[:1]+"lt", ir.I1, in...), x, in[1])
	case "smax", "umax":
		return f.choose(f.compute("icmp", name[:1]+"gt", ir.I1, in...), x, in[1])
	case "abs":
		return do("smax", x, do("sub", constant(t, 0), x))
	case "fmuladd":
		return do("fadd", do("fmul", x, in[1]), in[2])
	case "minnum", "maxnum":
		either := f.choose(f.compareFloats("une", x, x), in[1], do(name[:3]+"imum", in...))
		return f.choose(f.compareFloats("une", in[1], in[1]), x, either)
	case "trunc", "zext", "sext", "ptrtoint", "inttoptr":
		return f.resize(x, t, name == "sext")
	case "fpext", "fptrunc":
		f.push(x)
		f.emit(map[kind]byte{f32: opPromote, f64: opDemote}[k])
	case "sitofp", "uitofp":
		f.pushAs(x, name == "sitofp")
		f.emit(map[kind]byte{f32: 0xb2, f64: 0xb7}[kindOf(t)] + variant("sitofp"))
	case "fptosi", "fptoui":
		f.push(x)
		f.emit(prefixMisc, map[kind]byte{i32: 0, i64: 4}[kindOf(t)]+variant("fptosi"))
		return f.popWrapped(t)
	default:
		return f.direct(name, t, in)
	}
	return f.pop(t)
}

func (f *function) direct(name string, t *ir.Type, in []slot) slot {
	k := kindOf(t)
	if name == "exp" && k == f32 {
		f.push(in...)
		f.with(opCall, f.indexOf(f.definition("jit.exp")))
		return f.pop(t)
	}
	if i := slices.Index(Library, name); i >= 0 {
		for _, s := range in {
			if f.push(s); k == f32 {
				f.emit(opPromote)
			}
		}
		if f.with(opCall, firstLibrary+i); k == f32 {
			f.emit(opDemote)
		}
		return f.pop(t)
	}
	if divisor := in[len(in)-1]; name == "urem" && divisor.local == none && num.NewUint(64, divisor.bits).IsPowerOfTwo() {
		name, in = "and", ir.List(in[0], constant(t, divisor.bits-1))
	}
	for i, s := range in {
		f.pushAs(s, name == "sdiv" || name == "srem" || name == "ashr" && i == 0)
	}
	switch spare := spareBits(t); {
	case name == "cttz" && spare > 0:
		f.integer(k, 1<<t.Width())
		f.arithmetic(k, "or")
		f.arithmetic(k, name)
	case name == "ctlz":
		f.arithmetic(k, name)
		f.integer(k, spare)
		f.arithmetic(k, "sub")
	default:
		f.arithmetic(k, name)
	}
	return f.popWrapped(t)
}

// compareFloats builds each predicate from the ordered ones, since an unordered one is the negation of another.
func (f *function) compareFloats(predicate string, x, y slot) slot {
	either := func(a, b string) slot {
		return f.compute("or", "", ir.I1, f.compareFloats(a, x, y), f.compareFloats(b, x, y))
	}
	opposites := map[string]string{"ueq": "one", "ugt": "ole", "uge": "olt", "ult": "oge", "ule": "ogt", "uno": "ord", "_true": "_false"}
	switch predicate {
	case "_false":
		return constant(ir.I1, 0)
	case "one":
		return either("olt", "ogt")
	case "ord":
		return either("olt", "oge")
	}
	if opposite := opposites[predicate]; opposite != "" {
		f.push(f.compareFloats(opposite, x, y))
		f.emit(opI32IsZero)
	} else {
		f.push(x, y)
		f.arithmetic(kindOf(x.t), predicate)
	}
	return f.pop(ir.I1)
}

// reinterpret gives the bits of a scalar another type of the same width.
func (f *function) reinterpret(s slot, t *ir.Type) slot {
	if from, to := kindOf(s.t), kindOf(t); from != to && s.local != none {
		f.push(s)
		f.emit(map[kind]byte{i32: 0xbc, i64: 0xbd, f32: 0xbe, f64: 0xbf}[to])
		return f.pop(t)
	}
	s.t = t
	return s
}
