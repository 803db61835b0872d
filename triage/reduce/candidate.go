package reduce

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/rewrite"
)

// candidate is a copy of the best module, under edit.
type candidate struct {
	module *ir.Op
	values []*ir.Attr
	// inlined are the functions that may have lost their last caller.
	inlined []*ir.Op
}

// constant returns what v held, or else zero, as a new constant in front of op. It returns nil for a type that has none.
func (c *candidate) constant(v *ir.Value, op *ir.Op) *ir.Value {
	t, value := v.Type(), c.values[v.ID]
	if value == nil || value.Type() != t {
		if t.Elem().Width() == 0 || t.IsMemRef() || t.IsShaped() && !t.IsStatic() {
			return nil
		}
		value = ir.SplatOf(t, ir.Scalar(t.Elem(), num.NewUint(t.Elem().Width(), 0)))
	}
	b := &ir.Builder{Point: ir.Before(op), Loc: op.Loc}
	if dialect := op.Def.Dialect; dialect != nil && (dialect.Name == "tosa" || dialect.Name == "llvm" || dialect.Name == "spirv") {
		if made := rewrite.MaterializeHook.For(dialect); made != nil {
			return made(b, value, t)
		}
	}
	return arith.Materialize(b, value, t)
}

// earlier returns the nearest value in front of op that has type t, or nil.
func earlier(op *ir.Op, t *ir.Type) *ir.Value {
	const reach = 64
	for range reach {
		values := op.Block().Args()
		if op.Prev() != nil {
			values = op.Prev().Results()
		}
		if v := ofType(values, t, 0); v != nil {
			return v
		}
		if op.Prev() != nil {
			op = op.Prev()
		} else if op = op.Parent(); op.Has(ir.IsolatedFromAbove) || op.Block() == nil {
			break
		}
	}
	return nil
}

// ofType returns number n of the values that have type t, or nil.
func ofType(values []*ir.Value, t *ir.Type, n int) *ir.Value {
	for _, v := range values {
		if v.Type() == t {
			if n--; n < 0 {
				return v
			}
		}
	}
	return nil
}

// substitute has something else stand for each of the values that is used, and reports whether all had one.
func substitute(values []*ir.Value, standIn func(*ir.Value) *ir.Value) bool {
	for _, v := range values {
		if v.IsUsed() {
			other := standIn(v)
			if other == nil {
				return false
			}
			v.ReplaceUses(other)
		}
	}
	return true
}

func replace(op *ir.Op, standIn func(*ir.Value) *ir.Value) bool {
	if !substitute(op.Results(), standIn) {
		return false
	}
	op.Erase()
	return true
}

// tidy erases the constants and the inlined functions that nothing needs any more.
func (c *candidate) tidy() {
	var called []string
	for op := range c.module.PostOrder() {
		if op.Has(ir.ConstantLike) && !op.IsUsed() {
			op.Erase()
		} else if callee := op.Attr("callee"); callee != nil && len(c.inlined) > 0 {
			called = append(called, callee.Text())
		}
	}
	for _, function := range c.inlined {
		if function.Block() != nil && !slices.Contains(called, function.SymbolName()) {
			function.Erase()
		}
	}
}
