package reduce

import (
	"cmp"
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// edit is a way to make one op smaller. apply erases no op but that one and those
// within it, and reports whether it did what it set out to.
type edit struct {
	variants int
	suits    func(op *ir.Op, variant int) bool
	apply    func(c *candidate, op *ir.Op, variant int) bool
}

// edits has those that remove the most first.
func edits() []edit {
	return []edit{
		{1, func(op *ir.Op, _ int) bool { return isSymbol(op) }, erase},
		{1, func(op *ir.Op, _ int) bool { return isPlain(op) && (!op.Has(ir.ConstantLike) || !op.IsUsed()) }, remove},
		{3, func(op *ir.Op, n int) bool { return len(op.Successors()) > max(1, n) }, takeBranch},
		{1, func(op *ir.Op, _ int) bool { return len(op.Successors()) == 1 }, mergeBlocks},
		{3, func(op *ir.Op, n int) bool { return isPlain(op) && n < len(op.Regions()) && op.Region(n).HasOneBlock() }, unwrap},
		{1, func(op *ir.Op, _ int) bool { return iface.CallHook.Of(op) != nil }, inline},
		{3, func(op *ir.Op, n int) bool { return isPlain(op) && op.IsUsed() && n < len(op.Operands()) }, forward},
		{1, func(op *ir.Op, _ int) bool { return isPlain(op) && op.IsUsed() }, reuse},
		{2, func(op *ir.Op, _ int) bool { return len(op.Operands()) > 1 }, repeatOperand},
		{4, func(op *ir.Op, n int) bool { return op.Is("func.return") && n < len(op.Operands()) }, dropResult},
		{2, func(op *ir.Op, _ int) bool { return op.Is("func.return") && len(op.Operands()) == 1 }, returnEarlier},
		{2, func(op *ir.Op, _ int) bool {
			return op.Is("func.func") && op.Body() != nil && len(op.Body().Args()) > 0
		}, dropParams},
		{mostSplats, func(op *ir.Op, _ int) bool { return elementsOf(op) != "" }, splat},
		{1, func(op *ir.Op, _ int) bool { return op.Discardable() != nil }, dropAttrs},
	}
}

func isSymbol(op *ir.Op) bool { return op.SymbolName() != "" || op.Has(ir.SymbolTable) }

func isPlain(op *ir.Op) bool { return !isSymbol(op) && !op.Has(ir.Terminator) }

func erase(_ *candidate, op *ir.Op, _ int) bool {
	return replace(op, func(*ir.Value) *ir.Value { return nil })
}

// remove puts constants in an op's place.
func remove(c *candidate, op *ir.Op, _ int) bool {
	return replace(op, func(v *ir.Value) *ir.Value { return c.constant(v, op) })
}

// forward puts an operand in an op's place.
func forward(_ *candidate, op *ir.Op, n int) bool {
	return replace(op, func(v *ir.Value) *ir.Value { return ofType(op.Operands(), v.Type(), n) })
}

// reuse puts an earlier value in an op's place.
func reuse(_ *candidate, op *ir.Op, _ int) bool {
	return replace(op, func(v *ir.Value) *ir.Value { return earlier(op, v.Type()) })
}

// repeatOperand has one of the first two operands stand for the others of its type.
func repeatOperand(_ *candidate, op *ir.Op, n int) (changed bool) {
	for i, v := range op.Operands() {
		if kept := op.Operand(n); v != kept && v.Type() == kept.Type() {
			op.SetOperand(i, kept)
			changed = true
		}
	}
	return changed
}

// unwrap puts one run of a region in an op's place.
func unwrap(c *candidate, op *ir.Op, n int) bool {
	body := op.Region(n).Entry()
	standIn := func(v *ir.Value) *ir.Value { return cmp.Or(c.constant(v, op), ofType(op.Operands(), v.Type(), 0)) }
	if !substitute(body.Args(), standIn) {
		return false
	}
	var yielded []*ir.Value
	for inner := range body.Ops() {
		if inner.Has(ir.Terminator) {
			yielded = inner.Operands()
		} else {
			op.Block().Insert(inner, op)
		}
	}
	return replace(op, func(v *ir.Value) *ir.Value {
		if ir.SameTypes(yielded, op.Results()) {
			return yielded[v.Index()]
		}
		return standIn(v)
	})
}

func inline(c *candidate, op *ir.Op, _ int) bool {
	call := iface.CallHook.Of(op)(op)
	if call.Callee == nil {
		return false
	}
	callee := new(ir.Symbols).Resolve(op, call.Callee)
	if callee == nil || callee.Contains(op) || callee.Body() == nil || !callee.Region(0).HasOneBlock() {
		return false
	}
	b, copies := &ir.Builder{Point: ir.Before(op)}, &ir.Mapping{}
	copies.MapAll(callee.Body().Args(), call.Args)
	for inner := range callee.Body().Ops() {
		if inner.Next() != nil {
			b.Clone(inner, copies)
		}
	}
	c.inlined = append(c.inlined, callee)
	return replace(op, func(v *ir.Value) *ir.Value { return copies.Value(callee.Body().Last().Operand(v.Index())) })
}

// takeBranch makes a branch unconditional, and erases the blocks that it cuts off.
func takeBranch(_ *candidate, op *ir.Op, n int) bool {
	jump := ir.LookupOp(ir.DialectOf(op.Name()) + ".br")
	if jump == nil || ir.BranchHook.Of(op) == nil || op.Block().Region() == nil {
		return false
	}
	region, b := op.Block().Region(), &ir.Builder{Point: ir.Before(op), Loc: op.Loc}
	b.Build(&ir.State{Def: jump, Operands: op.SuccessorOperands(n), Successors: op.Successors()[n : n+1]})
	op.Erase()
	reached := map[*ir.Block]bool{}
	for _, block := range rewrite.DepthFirst(region) {
		reached[block] = true
	}
	for _, block := range slices.Collect(region.Blocks()) {
		if !reached[block] {
			block.Erase()
		}
	}
	return true
}

func mergeBlocks(_ *candidate, op *ir.Op, _ int) bool {
	next := op.Successors()[0]
	if len(next.Branches()) != 1 || next == op.Block() || ir.BranchHook.Of(op) == nil {
		return false
	}
	substitute(next.Args(), func(v *ir.Value) *ir.Value { return op.SuccessorOperands(0)[v.Index()] })
	for inner := range next.Ops() {
		op.Block().Insert(inner, op)
	}
	op.Erase()
	next.Erase()
	return true
}

// retype makes a function's type agree with its arguments and with one of its returns.
func retype(function *ir.Op, results []*ir.Type) {
	function.SetAttr(iface.FunctionType, ir.OfType(ir.Function(ir.TypesOf(function.Body().Args()), results)))
	function.SetAttr("arg_attrs", nil)
	function.SetAttr("res_attrs", nil)
}

func giveBack(op *ir.Op, values []*ir.Value) bool {
	op.SetOperands(values)
	retype(op.Parent(), ir.TypesOf(values))
	return true
}

// dropResult returns nothing, all but the first, all but the last, or the first half.
func dropResult(_ *candidate, op *ir.Op, n int) bool {
	values := slices.Clone(op.Operands())
	return giveBack(op, [][]*ir.Value{nil, values[1:], values[:len(values)-1], values[:len(values)/2]}[n])
}

// returnEarlier returns an operand of the op that gave the result, whatever its type.
func returnEarlier(_ *candidate, op *ir.Op, n int) bool {
	last := op.Operand(0).Op()
	if last == nil || n >= len(last.Operands()) {
		return false
	}
	return giveBack(op, ir.List(last.Operand(n)))
}

// dropParams drops the unused ones, after the first variant has made constants of all it can.
func dropParams(c *candidate, op *ir.Op, n int) bool {
	body := op.Body()
	count := len(body.Args())
	for i := 0; n == 0 && i < count; i++ {
		substitute(body.Args()[i:i+1], func(v *ir.Value) *ir.Value { return c.constant(v, body.First()) })
	}
	body.EraseArgs(func(v *ir.Value) bool { return !v.IsUsed() })
	retype(op, op.Attr(iface.FunctionType).Type().Results())
	return len(body.Args()) < count
}

// mostSplats is how many of a constant's different elements are tried for all of it.
const mostSplats = 16

// elementsOf names an attribute of op that has different elements, or returns "".
func elementsOf(op *ir.Op) string {
	for _, attr := range op.Attrs() {
		if attr.Value.Kind() == ir.DenseAttr && !attr.Value.IsSplat() && attr.Value.Type().Elem().Width() > 0 {
			return attr.Name
		}
	}
	return ""
}

// splat tries the extremes of a constant first, since faults live there, and then its elements in order.
func splat(_ *candidate, op *ir.Op, n int) bool {
	name := elementsOf(op)
	attr := op.Attr(name)
	count := int(attr.Type().NumElements())
	if count == 0 {
		return false
	}
	least, nearest, greatest := 0, 0, 0
	for i := range count {
		bits := attr.BitsAt(i)
		if bits.Int64() < attr.BitsAt(least).Int64() {
			least = i
		}
		if bits.Uint64() < attr.BitsAt(nearest).Uint64() {
			nearest = i
		}
		if bits.Int64() > attr.BitsAt(greatest).Int64() {
			greatest = i
		}
	}
	at := n - 3
	if n < 3 {
		at = []int{nearest, greatest, least}[n]
	}
	if at >= count {
		return false
	}
	op.SetAttr(name, ir.SplatOf(attr.Type(), attr.At(at)))
	return true
}

func dropAttrs(_ *candidate, op *ir.Op, _ int) bool {
	op.SetDiscardable(nil)
	return true
}
