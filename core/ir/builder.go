package ir

// Builder makes ops and puts them at an insertion point.
type Builder struct {
	Point
	// Loc is given to each new op.
	Loc Loc
	// Inserted, if set, is told of each op that the builder puts in a block.
	Inserted func(*Op)
}

// Point is a place between ops: in front of Before, or at the end of Block if
// that is nil.
type Point struct {
	Block  *Block
	Before *Op
}

// Before returns the point in front of op.
func Before(op *Op) Point { return Point{op.block, op} }

// After returns the point behind op.
func After(op *Op) Point { return Point{op.block, op.next} }

// StartOf returns the point in front of a block's ops.
func StartOf(block *Block) Point { return Point{block, block.first} }

// EndOf returns the point behind a block's ops.
func EndOf(block *Block) Point { return Point{block, nil} }

// AfterDef returns the first point at which v can be used.
func AfterDef(v *Value) Point {
	if v.op != nil {
		return After(v.op)
	}
	return StartOf(v.arg.block)
}

// Within runs build with the builder at a point, and then moves it back.
func (b *Builder) Within(point Point, build func()) {
	saved := b.Point
	b.Point = point
	build()
	b.Point = saved
}

// MustOp returns the definition of an op that our own code names.
func MustOp(name string) *OpDef {
	def := LookupOp(name)
	if def == nil {
		panic("no op is called " + name)
	}
	return def
}

// Insert puts op at the insertion point, and returns it.
func (b *Builder) Insert(op *Op) *Op {
	b.Block.Insert(op, b.Before)
	if b.Inserted != nil {
		b.Inserted(op)
	}
	return op
}

// Build makes the op that s describes, at the builder's location.
func (b *Builder) Build(s *State) *Op {
	s.Loc = b.Loc
	return b.Insert(NewOp(s))
}

// Op makes an op. Its regions start empty.
func (b *Builder) Op(name string, types []*Type, operands []*Value, attrs ...Named) *Op {
	return b.Build(&State{Def: MustOp(name), Types: types, Operands: operands, Attrs: attrs})
}

// Value makes an op with one result and no attributes, and returns the result.
func (b *Builder) Value(name string, t *Type, operands ...*Value) *Value {
	return b.ValueWith(name, t, operands)
}

// ValueWith is Value with attributes.
func (b *Builder) ValueWith(name string, t *Type, operands []*Value, attrs ...Named) *Value {
	return b.Op(name, []*Type{t}, operands, attrs...).Result()
}

// Do makes an op with no results and no attributes.
func (b *Builder) Do(name string, operands ...*Value) *Op { return b.Op(name, nil, operands) }

// Grouped makes an op from one list of operands for each group in its definition.
func (b *Builder) Grouped(name string, types []*Type, groups [][]*Value, attrs ...Named) *Op {
	s := State{Def: MustOp(name), Types: types, Attrs: attrs}
	for _, group := range groups {
		s.AddGroup(group...)
	}
	return b.Build(&s)
}

// Fill appends a block with arguments of the given types to region, and runs
// build with the builder inside it.
func (b *Builder) Fill(region *Region, types []*Type, build func(args []*Value)) *Block {
	block := region.Append(NewBlock(b.Loc, types...))
	b.Within(EndOf(block), func() { build(block.Args()) })
	return block
}

// Clone puts a deep copy of op at the insertion point; see Op.Clone.
func (b *Builder) Clone(op *Op, m *Mapping) *Op {
	clone := op.Clone(m)
	b.Block.Insert(clone, b.Before)
	if b.Inserted != nil {
		for inner := range clone.PreOrder() {
			b.Inserted(inner)
		}
	}
	return clone
}

// List is shorthand for a slice of values or types.
func List[T any](items ...T) []T { return items }
