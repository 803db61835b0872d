package llvm

import (
	"cmp"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// The attributes that describe a call's operand bundles.
const (
	bundleSizes = "op_bundle_sizes"
	bundleTags  = "op_bundle_tags"
)

func defineCallSyntax(d *ir.Dialect) {
	asm.ParseHook.Set(parseCall, d.Ops("call invoke call_intrinsic")...)
	asm.PrintHook.Set(printCall, d.Ops("call invoke call_intrinsic")...)
	ods.AddDirective(d, "OpBundles", ods.Directive{
		Parse: func(p *asm.Parser, args []*ods.Slot) { args[2].Attr = parseBundles(p, args[0]) },
		Print: func(p *asm.Printer, op *ir.Op, _ []*ods.Slot) { printBundles(p, op) },
	})
}

// parseBundles reads ["tag"(%a : t), ...] if it is there, and returns the tags or nil.
func parseBundles(p *asm.Parser, operands *ods.Slot) *ir.Attr {
	var tags []*ir.Attr
	if p.Peek("[") {
		p.List("[", "]", func() {
			tags = append(tags, ir.String(p.StringLit()))
			parseGroup(p, operands)
		})
	}
	if len(tags) == 0 {
		return nil
	}
	return ir.Array(tags...)
}

func printBundles(p *asm.Printer, op *ir.Op) {
	operands, sizes := op.Group("op_bundle_operands"), op.Attr(bundleSizes).Ints()
	p.Text("[")
	asm.Commas(p, op.Attr(bundleTags).Elems(), func(tag *ir.Attr) {
		p.Quoted(tag.Text())
		p.Text("(")
		p.TypedValues(operands[:sizes[0]])
		p.Text(")")
		operands, sizes = operands[sizes[0]:], sizes[1:]
	})
	p.Text("]")
}

// parseCall reads a call, an invoke or the call of an intrinsic.
func parseCall(p *asm.Parser, s *ir.State) {
	var operands []asm.Operand
	if s.Def.Name == "llvm.call_intrinsic" {
		s.Set("intrin", ir.String(p.StringLit()))
	} else if parseKeywords(p, s, "CConv", "TailCallKind"); p.AtOperand() {
		operands = append(operands, p.Operand())
	} else {
		s.Set("callee", ir.SymbolRef(p.SymbolName()))
	}
	indirect := len(operands) > 0
	operands = append(operands, p.OperandsIn("(", ")")...)
	var forwarded [][]*ir.Value
	for _, keyword := range []string{"to", "unwind"}[:len(s.Def.Successors)] {
		p.Expect(keyword)
		successor, values := p.SuccessorWithOperands()
		s.Successors, forwarded = append(s.Successors, successor), append(forwarded, values)
	}
	if s.Def.PropIndex("var_callee_type") >= 0 && p.Accept("vararg") {
		p.Expect("(")
		s.Set("var_callee_type", ir.OfType(p.Type()))
		p.Expect(")")
	}
	var bundles ods.Slot
	s.Set(bundleTags, parseBundles(p, &bundles))
	s.Set(bundleSizes, ir.DenseArray(ir.I32, bundles.Sizes...))
	p.AttrDict(s)
	s.AddGroup(p.ResolveAll(operands, parseCallType(p, s, indirect))...)
	for _, values := range forwarded {
		s.AddGroup(values...)
	}
	s.AddGroup(p.ResolveAll(bundles.Operands, bundles.Types)...)
}

// parseCallType reads `: !llvm.ptr, (args) -> result`, and returns the types of the operands.
func parseCallType(p *asm.Parser, s *ir.State, indirect bool) (types []*ir.Type) {
	p.Expect(":")
	pos := p.Pos()
	if indirect {
		types = append(types, p.Type())
		p.Expect(",")
	}
	var h iface.Header
	if p.Token().Kind == asm.TokBang {
		inputs, results := p.FunctionalType()
		types, h.Results = append(types, inputs...), results
	} else {
		if !p.Peek("(") {
			p.Expected("'('")
		}
		inputs, attrs := iface.ParseResults(p)
		s.Set(iface.ArgAttrs, cmp.Or(iface.DictArray(attrs), s.Attr(iface.ArgAttrs)))
		p.Expect("->")
		types = append(types, inputs...)
		h.Results, h.ResultAttrs = iface.ParseResults(p)
	}
	checkOneResult(p, pos, h.Results)
	if len(h.Results) > 0 && h.Results[0].Is(VoidName) {
		p.FailAt(pos, "a call that gives nothing has the result (), not %v", h.Results[0])
	}
	h.SetAttrs(s)
	s.Types = h.Results
	return types
}

func checkOneResult(p *asm.Parser, pos diag.Pos, results []*ir.Type) {
	if len(results) > 1 {
		p.FailAt(pos, "a function of LLVM has at most one result, but this has %d; put them in a struct", len(results))
	}
}

func printCall(p *asm.Printer, op *ir.Op) {
	args, pointer := printCallee(p, op)
	p.Text("(")
	p.Values(args)
	p.Text(")")
	for i, successor := range op.Successors() {
		p.Text([...]string{" to ", " unwind "}[i])
		p.SuccessorWithOperands(successor, op.SuccessorOperands(i))
	}
	if t := op.Attr("var_callee_type"); t != nil {
		p.Text(" vararg(")
		p.Type(t.Type())
		p.Text(")")
	}
	if len(op.Attr(bundleSizes).Ints()) > 0 {
		p.Text(" ")
		printBundles(p, op)
	}
	printAttrs(p, op, "callee", "intrin", "CConv", "TailCallKind", "var_callee_type",
		ir.OperandSegments, bundleSizes, bundleTags, iface.ArgAttrs, iface.ResAttrs)
	p.Text(" : ")
	if pointer != nil {
		p.Type(pointer.Type())
		p.Text(", ")
	}
	p.Text("(")
	for i, arg := range args {
		if i > 0 {
			p.Text(", ")
		}
		p.Type(arg.Type())
		p.AttrDict(iface.DictAt(op.Attr(iface.ArgAttrs), i).Entries())
	}
	p.Text(") -> ")
	iface.PrintResults(p, ir.TypesOf(op.Results()), op.Attr(iface.ResAttrs))
}

// printCallee returns the arguments, and the pointer that an indirect call goes through.
func printCallee(p *asm.Printer, op *ir.Op) (args []*ir.Value, pointer *ir.Value) {
	if op.Is("llvm.call_intrinsic") {
		p.Text(" ")
		p.Attr(op.Attr("intrin"))
		return op.Group("args"), nil
	}
	printKeywords(p, op, "CConv", "TailCallKind")
	p.Text(" ")
	call := describeCall(op)
	if call.Callee != nil {
		p.SymbolName(call.Callee.Text())
	} else {
		p.Value(call.Target)
	}
	return call.Args, call.Target
}
