package gpu

import (
	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// WorkgroupCount is the attribute that says how many of the attributions are the workgroup's.
const WorkgroupCount = "workgroup_attributions"

// Attributions returns the memory that a gpu.func or gpu.launch declares,
// which its body gets as its last arguments.
func Attributions(op *ir.Op) (workgroup, private []*ir.Value) {
	args, count := op.Body().Args()[ownArgs(op):], op.Attr(WorkgroupCount).Int64()
	return args[:count], args[count:]
}

// ownArgs counts the arguments of op's body that are not attributions.
func ownArgs(op *ir.Op) int {
	if op.Is("gpu.launch") {
		return rangeArgs(op)
	}
	return len(op.Attr("function_type").Type().Inputs())
}

// AddressSpace returns #gpu.address_space of "global", "workgroup" or "private".
func AddressSpace(name string) *ir.Attr { return ir.EnumAttr("gpu.address_space", name) }

func parseAttributions(p *asm.Parser, keyword string, parts asm.ArgumentParts) []asm.Argument {
	if !p.Accept(keyword) {
		return nil
	}
	return p.Arguments(parts)
}

// eachSpace visits the attributions of the two address spaces.
func eachSpace(op *ir.Op, visit func(space string, args []*ir.Value)) {
	workgroup, private := Attributions(op)
	visit("workgroup", workgroup)
	visit("private", private)
}

func printAttributions(p *asm.Printer, op *ir.Op) {
	eachSpace(op, func(space string, args []*ir.Value) {
		if len(args) == 0 {
			return
		}
		attrs := op.Attr(space + "_attrib_attrs").Elems()
		p.Text(" " + space + "(")
		asm.Commas(p, args, func(arg *ir.Value) {
			p.TypedValues(ir.List(arg))
			if i := arg.Index() - args[0].Index(); i < len(attrs) {
				p.AttrDict(attrs[i].Entries())
			}
		})
		p.Text(")")
	})
}

func verifyAttributions(op *ir.Op) (err error) {
	if op.Body() == nil {
		return op.Errorf("needs a body")
	}
	count := op.Attr(WorkgroupCount).Int64()
	if args := len(op.Body().Args()); count < 0 || count > int64(args-ownArgs(op)) {
		return op.Errorf("needs its body to have %d arguments and %d more for workgroup memory, but it has %d", ownArgs(op), count, args)
	}
	eachSpace(op, func(space string, args []*ir.Value) {
		for _, arg := range args {
			if t := arg.Type(); t.Kind() != ir.MemRefType || t.MemorySpace().Is("gpu.address_space") && t.MemorySpace() != AddressSpace(space) {
				err = op.Errorf("needs a memref in the %s address space in %s(...), but has %v", space, space, t)
			}
		}
	})
	return err
}
