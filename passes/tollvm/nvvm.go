package tollvm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// NVVM is convert-nvvm-to-llvm. The ops for which LLVM has no intrinsic become inline PTX.
var NVVM = passes.Def{Name: "convert-nvvm-to-llvm", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	return rw.Convert(root, &rewrite.Conversion{Patterns: rewrite.NewPatterns(nvvmPatterns...), Legal: "llvm", Local: true})
}}

var nvvmPatterns = []rewrite.Pattern{
	rewrite.On("nvvm.barrier.arrive nvvm.mbarrier.try_wait.parity nvvm.mbarrier.init nvvm.mbarrier.arrive.expect_tx nvvm.prefetch "+
		"nvvm.cp.async.bulk.tensor.shared.cluster.global nvvm.cp.async.bulk.tensor.global.shared.cta", "AsInlinePTX", lowerInstruction),
	rewrite.On("nvvm.inline_ptx", "NumberRegisters", lowerInlinePTX),
	rewrite.On("nvvm.wgmma.mma_async", "GroupProductAsInlinePTX", lowerGroupProduct),
}

// registerClass returns the letter for the register that holds a t.
func registerClass(op *ir.Op, t *ir.Type) string {
	width := 0
	switch {
	case t.Is(llvm.PtrName) && llvm.AddressSpace(t) == sharedSpace:
		return "r"
	case t.Is(llvm.PtrName):
		return "l"
	case t.IsInt() || t.IsFloat():
		width = t.Width()
	case t.IsVector() && t.NumElements() <= 64 && (t.Elem().IsInt() || t.Elem().IsFloat()):
		width = int(t.NumElements()) * t.Elem().Width()
	}
	if i := slices.Index(ir.List(32, 64), width); i >= 0 && t.Elem().IsFloat() {
		return "fd"[i : i+1]
	}
	if i := slices.Index(ir.List(1, 16, 32, 64), width); i >= 0 && t.Elem().IsInt() {
		return "bhrl"[i : i+1]
	}
	panic(op.Errorf("needs values that fit a PTX register, such as i1, i16, i32, i64, f32, f64 or pointers, but has %v", t))
}

const sharedSpace = 3

// assembly is one piece of inline PTX. Its registers are numbered outputs first, and then inputs.
type assembly struct {
	op      *ir.Op
	outputs []*ir.Type
	inputs  []*ir.Value
	classes []string
}

func (a *assembly) write(types ...*ir.Type) {
	for _, t := range types {
		a.outputs, a.classes = append(a.outputs, t), append(a.classes, "="+registerClass(a.op, t))
	}
}

// read adds inputs, and returns the names of their registers.
func (a *assembly) read(values ...*ir.Value) (names []string) {
	for _, v := range values {
		class := "n"
		if v.From("llvm.mlir.constant") == nil {
			class = registerClass(a.op, v.Type())
		}
		names = append(names, register(len(a.classes)))
		a.inputs, a.classes = append(a.inputs, v), append(a.classes, class)
	}
	return names
}

// start gives the first outputs their values beforehand.
func (a *assembly) start(values []*ir.Value) {
	for i, v := range values {
		a.inputs, a.classes = append(a.inputs, v), append(a.classes, strconv.Itoa(i))
	}
}

func register(i int) string { return "$" + strconv.Itoa(i) }

// guarded has text run only if op's predicate, if it has one, is set.
func (a *assembly) guarded(text string) string {
	if ir.PartIndex(a.op.Def.Operands, "predicate") < 0 || a.op.Input("predicate") == nil {
		return text
	}
	return "@" + a.read(a.op.Input("predicate"))[0] + " " + text
}

// build makes the op, which gives several outputs as a struct.
func (a *assembly) build(rw *rewrite.Rewriter, text string) *ir.Op {
	types := a.outputs
	if len(types) > 1 {
		types = ir.List(llvm.Struct(types...))
	}
	return rw.Op("llvm.inline_asm", types, a.inputs, ir.With("asm_string", ir.String(text)), ir.With("has_side_effects", ir.Unit),
		ir.With("constraints", ir.String(strings.Join(a.classes, ",")))).SetEnum("asm_dialect", "att")
}

// lowerInstruction lowers the ops without results. Most have an intrinsic unless they have a predicate.
func lowerInstruction(rw *rewrite.Rewriter, op *ir.Op) bool {
	a, inputs, space := assembly{op: op}, op.Operands(), ""
	if ir.PartIndex(op.Def.Operands, "predicate") >= 0 {
		if op.Input("predicate") == nil || len(op.Results()) > 0 {
			return false
		}
		inputs = inputs[:len(inputs)-1]
	}
	names := a.read(inputs...)
	group := func(name, separator string) string {
		start, end := op.GroupSpan(name)
		return strings.Join(names[start:end], separator)
	}
	if a.classes[0] == "r" {
		space = ".shared"
	}
	var text string
	switch op.Name() {
	case "nvvm.barrier.arrive":
		text = "bar.arrive " + strings.Join(slices.Concat(ir.List("0"), names)[len(names)-1:], ", ") + ";"
	case "nvvm.mbarrier.init":
		text = "mbarrier.init" + space + ".b64 [$0], $1;"
	case "nvvm.mbarrier.arrive.expect_tx":
		text = "mbarrier.arrive.expect_tx" + space + ".b64 _, [$0], $1;"
	case "nvvm.mbarrier.try_wait.parity":
		text = "{\n\t.reg .pred       P1; \n\tLAB_WAIT: \n\tmbarrier.try_wait.parity" + space +
			".b64 P1, [$0], $1, $2; \n\t@P1 bra.uni DONE; \n\tbra.uni     LAB_WAIT; \n\tDONE: \n\t}"
	case "nvvm.prefetch":
		text = "prefetch.tensormap [$0];"
	case "nvvm.cp.async.bulk.tensor.global.shared.cta":
		text = fmt.Sprintf("cp.async.bulk.tensor.%dd.global.shared::cta.bulk_group [$0, {%s} ], [$1];", len(op.Group("coordinates")), group("coordinates", ", "))
	default:
		text = fmt.Sprintf("cp.async.bulk.tensor.%dd.shared::cluster.global.mbarrier::complete_tx::bytes", len(op.Group("coordinates")))
		arguments := fmt.Sprintf(" [$0], [$1, {%s} ], [%s]", group("coordinates", ","), group("mbar", ""))
		for _, extra := range [...]struct{ operand, suffix, format string }{
			{"im2colOffsets", ".im2col", ",{%s}"}, {"multicastMask", ".multicast::cluster", ", %s"}, {"l2CacheHint", ".L2::cache_hint", ", %s"},
		} {
			if given := group(extra.operand, ","); given != "" {
				text, arguments = text+extra.suffix, arguments+fmt.Sprintf(extra.format, given)
			}
		}
		text += arguments + ";"
	}
	return rw.ReplaceOp(op, a.build(rw, a.guarded(text)))
}

func lowerInlinePTX(rw *rewrite.Rewriter, op *ir.Op) bool {
	a, changed := assembly{op: op}, op.Group("readWriteArgs")
	var renames []string
	for kind, values := range ir.List(changed, op.Results(), op.Group("readOnlyArgs")) {
		for i, v := range values {
			renames = append(renames, "{$"+ir.List("rw", "w", "r")[kind]+strconv.Itoa(i)+"}", register(len(a.classes)))
			if kind < 2 {
				a.write(v.Type())
			} else {
				a.read(v)
			}
		}
	}
	// %0 is another way to write $0; a name such as %tid stays.
	for digit := range 10 {
		renames = append(renames, "%"+strconv.Itoa(digit), register(digit))
	}
	text := a.guarded(strings.NewReplacer(renames...).Replace(op.Attr("ptxCode").Text()))
	a.start(changed)
	outputs := a.build(rw, text).Results()
	if len(a.outputs) > 1 {
		outputs = emitter{Rewriter: rw}.Members(outputs[0], len(a.outputs))
	}
	for i, v := range slices.Clone(changed) {
		rw.ReplaceUsesIf(v, outputs[i], func(use *ir.Use) bool {
			user := op.Block().Ancestor(use.Op())
			return user != nil && op.IsBefore(user)
		})
	}
	return rw.Replace(op, outputs[len(changed):]...)
}

func lowerGroupProduct(rw *rewrite.Rewriter, op *ir.Op) bool {
	e, a := emitter{Rewriter: rw}, assembly{op: op}
	choose := func(name, match string, then, otherwise int64) *ir.Value {
		if op.Enum(name) == match {
			return e.Int(ir.I32, then)
		}
		return e.Int(ir.I32, otherwise)
	}
	// Integers cannot be scaled, and only halves can be transposed.
	flags, rest := ir.List(choose("scaleD", "one", 1, 0)), ""
	if op.Enum("typeD") != "s32" {
		flags = append(flags, choose("scaleA", "neg", -1, 1), choose("scaleB", "neg", -1, 1))
	}
	if strings.HasSuffix(op.Enum("typeA"), "f16") {
		flags = append(flags, choose("layoutA", "col", 1, 0), choose("layoutB", "row", 1, 0))
	}
	a.write(llvm.Fields(op.Type())...)
	var sums []string
	for i := range a.outputs {
		sums = append(sums, register(i))
	}
	a.start(e.Members(op.Operand(0), len(sums)))
	names := a.read(slices.Concat(op.Operands()[1:], flags)...)
	for pair := range slices.Chunk(names[3:], 2) {
		rest += ", " + pair[0] + ",  " + pair[1]
	}
	shape, types := op.Attr("shape").Elems(), op.Enum("typeD")+"."+op.Enum("typeA")+"."+op.Enum("typeB")
	if op.Enum("satfinite") == "satfinite" {
		types += ".satfinite"
	}
	return rw.ReplaceOp(op, a.build(rw, fmt.Sprintf("{\n.reg .pred p;\nsetp.ne.b32 p, %s, 0;\nwgmma.mma_async.sync.aligned.m%dn%dk%d.%s {%s}, %s, %s, p%s;\n}\n",
		names[2], shape[0].Int64(), shape[1].Int64(), shape[2].Int64(), types, strings.Join(sums, ", "), names[0], names[1], rest)))
}
