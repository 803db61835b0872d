package rewrite

import "mlirplay/core/ir"

// constantPool keeps one of each constant at the start of each isolated region.
type constantPool struct {
	ops map[constantKey]*ir.Op
}

type constantKey struct {
	home    *ir.Block
	dialect *ir.Dialect
	value   *ir.Attr
	typ     *ir.Type
}

func (p *constantPool) reset() { clear(p.ops) }

// keyOf returns a key without a value for an op that is no constant.
func keyOf(op *ir.Op, home *ir.Block) constantKey {
	if !op.Has(ir.ConstantLike) {
		return constantKey{}
	}
	return constantKey{home, op.Def.Dialect, op.Result().Constant(), op.Type()}
}

// keep hoists a constant, or replaces it by an equal one and returns false.
// A constant that moves or is shared no longer has one place in the source.
func (p *constantPool) keep(rw *Rewriter, op *ir.Op) bool {
	home := ConstantHome(op.Block())
	key := keyOf(op, home)
	if key.value == nil {
		return true
	}
	if first := p.ops[key]; first != nil {
		first.Loc.Attr = ir.UnknownLoc
		return !rw.ReplaceOp(op, first)
	}
	if prev := op.Prev(); op.Block() != home || prev != nil && p.ops[keyOf(prev, home)] != prev {
		home.Insert(op, home.First())
		op.Loc.Attr = ir.UnknownLoc
	}
	if p.ops == nil {
		p.ops = map[constantKey]*ir.Op{}
	}
	p.ops[key] = op
	return true
}

// ConstantHome returns the block at whose start the constants for a block are kept.
func ConstantHome(block *ir.Block) *ir.Block {
	for {
		parent := block.Parent()
		if parent.Has(ir.IsolatedFromAbove) || !parent.IsDefined() || parent.Block() == nil {
			return block.Region().Entry()
		}
		block = parent.Block()
	}
}
