package ir

import "iter"

// EffectKind is a set of things that an op can do to memory.
type EffectKind uint8

// The kinds of effect.
const (
	Read EffectKind = 1 << iota
	Write
	Allocate
	Free

	AnyEffect = Read | Write | Allocate | Free
)

// Effect is something that an op does to the memory behind a value, or to
// any memory if On is nil.
type Effect struct {
	Kind EffectKind
	On   *Value
}

// EffectDef is an effect as the table states it: on the named group of
// operands or results, or on any memory if Group names neither.
type EffectDef struct {
	Kind  EffectKind
	Group string
}

// EffectsHook lists the effects of an op for which they depend on its
// operands or attributes. It takes the place of the table's list.
var EffectsHook = NewHook[func(*Op) []Effect]()

// SpeculatableHook decides for an op that is only sometimes safe to run early.
var SpeculatableHook = NewHook[func(*Op) bool]()

// Effects visits op's own effects, without those of the ops inside it. An op
// about which nothing is known has every effect on any memory.
func (op *Op) Effects() iter.Seq[Effect] {
	return func(yield func(Effect) bool) {
		for _, effect := range op.listEffects() {
			if !yield(effect) {
				return
			}
		}
	}
}

var unknownEffects = []Effect{{Kind: AnyEffect}}

func (op *Op) listEffects() (effects []Effect) {
	if list := EffectsHook.Of(op); list != nil {
		return list(op)
	}
	if !op.Has(KnownEffects | RecursiveEffects) {
		return unknownEffects
	}
	for _, def := range op.Def.Effects {
		targets := []*Value{nil}
		if PartIndex(op.Def.Operands, def.Group) >= 0 {
			targets = op.Group(def.Group)
		} else if PartIndex(op.Def.Results, def.Group) >= 0 {
			targets = op.ResultGroup(def.Group)
		}
		for _, target := range targets {
			effects = append(effects, Effect{def.Kind, target})
		}
	}
	return effects
}

// anyEffect reports whether match holds for an effect of op, or of an op
// inside it whose effects count as op's.
func (op *Op) anyEffect(match func(*Op, Effect) bool) bool {
	for _, effect := range op.listEffects() {
		if match(op, effect) {
			return true
		}
	}
	if op.Has(RecursiveEffects) {
		for inner := range op.Children() {
			if inner.anyEffect(match) {
				return true
			}
		}
	}
	return false
}

// MayHave reports whether op, with the ops inside it, may have any of the
// kinds of effect.
func (op *Op) MayHave(kinds EffectKind) bool {
	return op.anyEffect(func(_ *Op, effect Effect) bool { return effect.Kind&kinds != 0 })
}

// IsSpeculatable reports whether op can run where it would not have, without
// undefined behaviour.
func (op *Op) IsSpeculatable() bool {
	if decide := SpeculatableHook.Of(op); decide != nil {
		return decide(op)
	}
	return op.Has(Speculatable) || op.Has(RecursivelySpeculatable) && op.HoldsOnlySpeculatable()
}

// HoldsOnlySpeculatable reports whether all the ops inside op are speculatable.
func (op *Op) HoldsOnlySpeculatable() bool {
	for inner := range op.Children() {
		if !inner.IsSpeculatable() {
			return false
		}
	}
	return true
}

// IsPure reports whether op has no effects and is speculatable.
func (op *Op) IsPure() bool { return !op.MayHave(AnyEffect) && op.IsSpeculatable() }

// IsRemovable reports whether op could be erased if its results were unused:
// it only reads, or touches what it allocates itself.
func (op *Op) IsRemovable() bool {
	return !op.Has(Terminator|Symbol) && !op.anyEffect(func(owner *Op, effect Effect) bool {
		return effect.Kind != Read && (effect.On == nil || effect.On.op != owner)
	})
}

// IsDead reports whether op is unused and removable.
func (op *Op) IsDead() bool { return !op.IsUsed() && op.IsRemovable() }
