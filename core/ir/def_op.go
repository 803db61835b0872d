package ir

import "slices"

// OpDef describes one kind of op.
type OpDef struct {
	hooks
	lazy
	Name string
	// Dialect is nil for an op that no dialect defines.
	Dialect *Dialect
	// ID is a small number for indexing tables. It is 0 for undefined ops.
	ID int

	Operands   []Part
	Results    []Part
	Regions    []Part
	Successors []Part
	// Props are the op's inherent attributes, sorted by name.
	Props []PropDef

	Traits Trait
	// Tags names all the op's traits and interfaces as MLIR does, such as
	// "LoopLikeOpInterface".
	Tags []string
	// Effects are the memory effects that the table states.
	Effects []EffectDef
	// Terminator names the op that ends each region and that custom syntax may
	// leave out, if there is one.
	Terminator string
	// DefaultDialect is the prefix that ops directly inside this one may omit.
	DefaultDialect string
}

// UndefinedOp returns a definition for an op that no dialect defines.
func UndefinedOp(name string) *OpDef { return &OpDef{Name: name} }

// Arity says how many values, regions or successors a Part stands for.
type Arity uint8

// The arities.
const (
	One Arity = iota
	Optional
	Variadic
)

// Part is a named group of operands, results, regions or successors.
type Part struct {
	Name  string
	Arity Arity
}

// PropDef describes an inherent attribute.
type PropDef struct {
	Name string
	// Optional is set if a valid op may lack the attribute.
	Optional bool
	// Default, if not nil, is what a new op gets for an attribute that is not
	// Optional, and what the absence of an Optional one means.
	Default *Attr
	// Enum is set if the attribute holds an enumeration: as an integer of type
	// Storage, or else as the one parameter of the attribute Wrapper.
	Enum    *Enum
	Storage *Type
	Wrapper *DataDef
}

// The inherent attributes that size the groups of an op with several
// variable groups.
const (
	OperandSegments = "operandSegmentSizes"
	ResultSegments  = "resultSegmentSizes"
)

// Trait is a set of the facts about an op that generic code asks most often.
type Trait uint32

// The traits.
const (
	Terminator Trait = 1 << iota
	NoTerminator
	IsolatedFromAbove
	SingleBlock
	GraphRegions
	SymbolTable
	Symbol
	ConstantLike
	Commutative
	Idempotent
	Involution
	ReturnLike
	Elementwise
	FunctionLike
	AffineScope
	AllocationScope
	KnownEffects     // Effects, or the EffectsHook, lists all the op's own effects
	RecursiveEffects // the op has the effects of the ops inside it
	Speculatable     // the op is safe to run where it would not have run
	RecursivelySpeculatable
	SizedOperands // the op has OperandSegments
	SizedResults  // the op has ResultSegments
)

// HasTag reports whether the op has the trait or interface that MLIR calls name.
func (d *OpDef) HasTag(name string) bool { return slices.Contains(d.Tags, name) }

// PropIndex returns the index in Props of the named attribute, or -1.
func (d *OpDef) PropIndex(name string) int {
	for i := range d.Props {
		if d.Props[i].Name == name {
			return i
		}
	}
	return -1
}

// PartIndex returns the index of the named part, or -1.
func PartIndex(parts []Part, name string) int {
	for i := range parts {
		if parts[i].Name == name {
			return i
		}
	}
	return -1
}

// Span returns which of total items belong to parts[index]. sizes is the op's
// segment attribute; without one, the variable parts share equally what the
// others leave.
func Span(parts []Part, index, total int, sizes *Attr) (start, end int) {
	if sizes != nil {
		for _, size := range sizes.ints[:index] {
			start += int(size)
		}
		return start, start + int(sizes.ints[index])
	}
	variable, before := 0, 0
	for i := range parts {
		if parts[i].Arity != One {
			variable++
			if i < index {
				before++
			}
		}
	}
	if variable == 0 {
		return index, index + 1
	}
	each := (total - len(parts) + variable) / variable
	start = index + before*(each-1)
	if parts[index].Arity == One {
		return start, start + 1
	}
	return start, start + each
}
