package affinedep

import (
	"slices"

	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/ir"
)

// Access is something that one op does to memory.
type Access struct {
	Op *ir.Op
	// Memref is nil for an effect on the world, such as printing or whatever a callee does.
	Memref *ir.Value
	Kind   ir.EffectKind
}

// IsLoad reports whether op is an affine load of a scalar or a vector.
func IsLoad(op *ir.Op) bool { return op.Is("affine.load") || op.Is("affine.vector_load") }

// IsStore reports whether op is an affine store of a scalar or a vector.
func IsStore(op *ir.Op) bool { return op.Is("affine.store") || op.Is("affine.vector_store") }

// IsAffine reports whether a's subscripts are known.
func (a Access) IsAffine() bool { return IsLoad(a.Op) || IsStore(a.Op) }

// Writes reports whether a may change or free memory.
func (a Access) Writes() bool { return a.Kind&(ir.Write|ir.Free) != 0 }

// Value returns what an affine access loads or stores.
func (a Access) Value() *ir.Value {
	if IsLoad(a.Op) {
		return a.Op.Result()
	}
	return a.Op.Operand(0)
}

// lanes returns the extent of a vector access in the last dimensions.
func (a Access) lanes() []int64 {
	if t := a.Value().Type(); t != a.Memref.Type().Elem() {
		return t.Shape()
	}
	return nil
}

// AccessOf describes an affine load or store.
func AccessOf(op *ir.Op) Access {
	if IsLoad(op) {
		return Access{op, op.Operand(0), ir.Read}
	}
	return Access{op, op.Operand(1), ir.Write}
}

// Accesses lists what root and the ops within it do, other than allocate. An op
// that no dialect defines is taken to touch only its operands.
func Accesses(root *ir.Op) (all []Access) {
	for op := range root.PreOrder() {
		all = AppendOwn(all, op)
	}
	return all
}

// AppendOwn appends the accesses of op, without those of the ops within it.
func AppendOwn(all []Access, op *ir.Op) []Access {
	if IsLoad(op) || IsStore(op) {
		return append(all, AccessOf(op))
	}
	for effect := range op.Effects() {
		kind := effect.Kind &^ ir.Allocate
		switch {
		case kind == 0 || op.Has(ir.Terminator):
		case effect.On != nil:
			all = append(all, Access{op, effect.On, kind})
		default:
			for _, v := range op.Operands() {
				if v.Type().IsMemRef() {
					all = append(all, Access{op, v, kind})
				}
			}
			if op.IsDefined() {
				all = append(all, Access{op, nil, kind})
			}
		}
	}
	return all
}

// Affine returns the affine loads and stores among accesses.
func Affine(accesses []Access) []Access {
	return Filter(accesses, Access.IsAffine)
}

// Filter returns the accesses that keep selects.
func Filter(accesses []Access, keep func(Access) bool) (kept []Access) {
	for _, a := range accesses {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// Base returns the buffer that v is a view of.
func Base(v *ir.Value) *ir.Value {
	for v.Op() != nil && v.Op().Def.HasTag("ViewLikeOpInterface") {
		v = v.Op().Operand(0)
	}
	return v
}

// IsAllocation reports whether v is a buffer that its op allocates.
func IsAllocation(v *ir.Value) bool {
	if op := v.Op(); op != nil && op.Has(ir.KnownEffects) {
		for effect := range op.Effects() {
			if effect.On == v && effect.Kind&ir.Allocate != 0 {
				return true
			}
		}
	}
	return false
}

// IsOrigin reports whether base is a buffer of its own, and no choice among others.
func IsOrigin(base *ir.Value) bool {
	op := base.Op()
	if op == nil {
		return base.Block().IsEntry() && base.Block().Parent().Has(ir.FunctionLike) && !isShared(base)
	}
	return IsAllocation(base) || len(op.Regions()) == 0 && !slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return v.Type().IsShaped() })
}

// MayAlias reports whether two memrefs may share memory.
func MayAlias(a, b *ir.Value) bool {
	if a.From("memref.alloc") != nil && b.From("memref.alloc") != nil {
		return a == b
	}
	a, b = Base(a), Base(b)
	if x, y := a.From("memref.get_global"), b.From("memref.get_global"); x != nil && y != nil {
		return x.Attr("name") == y.Attr("name")
	}
	return a == b || mayLeadTo(a, b) || mayLeadTo(b, a)
}

// mayLeadTo reports whether one base may have been chosen to be another.
func mayLeadTo(choice, base *ir.Value) bool {
	// What a block is given is older than what it allocates.
	older := choice.IsArg() && !choice.Block().Parent().Is("affine.for") && IsAllocation(base) && choice.Block().Ancestor(base.Op()) != nil
	return !IsOrigin(choice) && !IsConfined(base) && !older
}

// IsConfined reports whether v is an allocation that ops only access and free, so
// that no other value leads to it.
func IsConfined(v *ir.Value) bool {
	if !IsAllocation(v) {
		return false
	}
	for use := range v.Uses() {
		op := use.Op()
		if !IsLoad(op) && !op.Is("memref.load") && !op.Is("memref.dealloc") && (use.Index() != 1 || !IsStore(op) && !op.Is("memref.store")) {
			return false
		}
	}
	return true
}

// Conflicts reports whether the order of two accesses may matter, whatever their subscripts.
func Conflicts(a, b Access) bool {
	if b.Memref == nil {
		a, b = b, a
	}
	switch {
	case !a.Writes() && !b.Writes():
		return false
	case b.Memref == nil:
		return true
	case a.Memref == nil:
		// A callee may use a global without being given it.
		base := Base(b.Memref)
		return !a.Op.Has(ir.KnownEffects) && (base.From("memref.get_global") != nil || !IsOrigin(base))
	}
	return MayAlias(a.Memref, b.Memref)
}

// SameElement reports whether two affine accesses have one memref, type and subscripts.
func SameElement(a, b Access) bool {
	return a.Memref == b.Memref && a.Value().Type() == b.Value().Type() && affineops.Subscripts(a.Op).Same(affineops.Subscripts(b.Op))
}
