package spirv

import (
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// body is the function that is being written. Its regions are flattened into one list of runs.
type body struct {
	runs []*run
	// variables go first in the function, wherever their ops are.
	variables code
	edges     map[*ir.Block][]edge
}

// run is a block of the binary. One that starts a block of the IR has phis for its arguments.
type run struct {
	code
	label uint32
	block *ir.Block
}

type edge struct {
	from   uint32
	values []*ir.Value
}

func (w *writer) begin(label uint32, block *ir.Block) {
	w.runs = append(w.runs, &run{label: label, block: block})
}

func (w *writer) current() *run { return w.runs[len(w.runs)-1] }

func (w *writer) label(block *ir.Block) uint32 { return w.once(block, nil) }

func (w *writer) function(op *ir.Op) {
	t, out := op.Attr(iface.FunctionType).Type(), &w.sections[definitions]
	if op.Body() == nil {
		out = &w.sections[declarations]
	}
	out.add("Function", w.resultType(t.Results()), w.symbol(ir.SymbolRef(op.SymbolName())), uint32(op.Attr("function_control").EnumValue()), w.typeID(t))
	for i, input := range t.Inputs() {
		id := w.fresh()
		if op.Body() != nil {
			w.ids[op.Body().Arg(i)] = id
		}
		if decoration := iface.DictAt(op.Attr(iface.ArgAttrs), i).Get("spirv.decoration"); decoration != nil {
			w.decorate(id, decoration.EnumText())
		}
		out.add("FunctionParameter", w.typeID(input), id)
	}
	w.body = body{edges: map[*ir.Block][]edge{}}
	if op.Body() != nil {
		w.begin(w.fresh(), nil)
		w.region(op.Region(0), nil)
	}
	for i, r := range w.runs {
		if out.add("Label", r.label); i == 0 {
			*out = append(*out, w.variables...)
		}
		if r.block != nil {
			w.phis(out, r.block)
		}
		*out = append(*out, r.code...)
	}
	out.add("FunctionEnd")
}

func (w *writer) phis(out *code, block *ir.Block) {
	for i, arg := range block.Args() {
		operands := ir.List(w.typeID(arg.Type()), w.value(arg))
		for _, e := range w.edges[block] {
			operands = append(operands, w.value(e.values[i]), e.from)
		}
		out.add("Phi", operands...)
	}
}

// region writes the reachable blocks but merge. The entry block goes on from the current run.
func (w *writer) region(region *ir.Region, merge *ir.Block) {
	for _, block := range region.ReversePostOrder() {
		if block == merge {
			continue
		}
		if !block.IsEntry() {
			w.begin(w.label(block), block)
		}
		owner := region.Op()
		if owner.Is("spirv.mlir.loop") && block == region.Entry().Next() {
			// The header is a run of its own, since its ops may open other constructs.
			rest := w.fresh()
			w.current().add("LoopMerge", w.label(merge), w.label(merge.Prev()), uint32(owner.Attr("loop_control").EnumValue()))
			w.current().add("Branch", rest)
			w.begin(rest, nil)
		}
		for op := range block.Ops() {
			if op == block.Last() && block.IsEntry() && owner.Is("spirv.mlir.selection") && !op.Is("spirv.Branch") {
				w.current().add("SelectionMerge", w.label(merge), uint32(owner.Attr("selection_control").EnumValue()))
			}
			w.op = op
			w.instruction(op)
		}
	}
}

func (w *writer) value(v *ir.Value) uint32 {
	switch op := v.Op(); {
	case op.Is("spirv.Constant"):
		return w.constant(op.Attr("value"), v.Type())
	case op.Is("spirv.Undef"):
		return w.shared("Undef", 1, w.typeID(v.Type()))
	case op.Is("spirv.mlir.addressof"):
		return w.symbol(op.Attr("variable"))
	case op.Is("spirv.mlir.referenceof"):
		return w.symbol(op.Attr("spec_const"))
	case op.Is("spirv.mlir.loop") || op.Is("spirv.mlir.selection"):
		return w.value(op.Region(0).Last().Last().Operand(v.Index()))
	}
	return w.once(v, nil)
}

func (w *writer) values(values []*ir.Value) []uint32 { return ir.Each(values, w.value) }

func (w *writer) instruction(op *ir.Op) {
	switch name := strings.TrimPrefix(op.Name(), "spirv."); name {
	case "Constant", "Undef", "mlir.addressof", "mlir.referenceof":
	case "mlir.loop", "mlir.selection":
		if region := op.Region(0); !region.IsEmpty() {
			w.region(region, region.Last())
			w.begin(w.label(region.Last()), region.Last())
		}
	case "Variable":
		w.variables.add(name, w.typeID(op.Type()), w.value(op.Result()), number("storage_class", "Function"))
		if w.decorateAsOp(w.value(op.Result()), op); len(op.Operands()) > 0 {
			w.current().add("Store", w.value(op.Result()), w.value(op.Operand(0)))
		}
	case "FunctionCall":
		id := w.fresh()
		if len(op.Results()) > 0 {
			id = w.value(op.Result())
		}
		w.current().add(name, append(ir.List(w.resultType(ir.TypesOf(op.Results())), id, w.symbol(op.Attr("callee"))), w.values(op.Operands())...)...)
	case "Branch", "BranchConditional", "Switch":
		w.branch(name, op)
	default:
		w.plain(name, op)
	}
}

func (w *writer) branch(name string, op *ir.Op) {
	var operands []uint32
	if name != "Branch" {
		operands = w.values(op.Operands()[:1])
	}
	from := w.current().label
	for i, block := range op.Successors() {
		if name == "Switch" && i > 0 {
			_, words := scalar(op.Attr("literals").At(i - 1))
			operands = append(operands, words...)
		}
		operands = append(operands, w.label(block))
		if edges := w.edges[block]; len(edges) == 0 || edges[len(edges)-1].from != from {
			w.edges[block] = append(edges, edge{from, op.SuccessorOperands(i)})
		} else if !slices.Equal(edges[len(edges)-1].values, op.SuccessorOperands(i)) {
			w.unsupported("two branches to one block with different values")
		}
	}
	w.current().add(name, append(operands, w.literal(op.Attr("branch_weights"))...)...)
}

// plain writes an op that the table gives an opcode.
func (w *writer) plain(name string, op *ir.Op) {
	encoding := ods.Clause(op.Def, "opcode")
	if len(encoding) == 0 || op.Def.Dialect != w.module.Def.Dialect {
		w.unsupported(op.Name())
	}
	opcode, _ := strconv.Atoi(encoding[0])
	var operands []uint32
	if len(op.Results()) > 0 {
		operands = ir.List(w.typeID(op.Type()), w.value(op.Result()))
		w.decorateAsOp(operands[1], op)
	}
	if prefix, _, _ := strings.Cut(name, "."); prefix == "GL" || prefix == "CL" {
		operands = append(operands, w.library(prefix), uint32(opcode))
		opcode = int(spirv.Case("opcode", "OpExtInst").EnumValue())
	}
	if len(encoding) == 1 {
		operands = append(operands, w.values(op.Operands())...)
	}
	for _, part := range encoding[1:] {
		if op.Def.PropIndex(part) >= 0 {
			operands = append(operands, w.literal(op.Attr(part))...)
		} else {
			operands = append(operands, w.values(op.Group(part))...)
		}
	}
	w.current().put(uint32(opcode), operands...)
}

func (w *writer) library(prefix string) uint32 {
	name := "GLSL.std.450"
	if prefix == "CL" {
		name = "OpenCL.std"
	}
	return w.once(name, func(id uint32) { w.sections[imports].add("ExtInstImport", append(ir.List(id), text(name)...)...) })
}
