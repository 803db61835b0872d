package ir

// Mapping says which values and blocks stand for which in a copy. The zero
// value maps everything to itself.
type Mapping struct {
	values map[*Value]*Value
	blocks map[*Block]*Block
}

// Map records that to stands for from.
func (m *Mapping) Map(from, to *Value) {
	if m.values == nil {
		m.values = map[*Value]*Value{}
	}
	m.values[from] = to
}

// MapAll maps each value in from to its counterpart in to.
func (m *Mapping) MapAll(from, to []*Value) {
	for i, v := range from {
		m.Map(v, to[i])
	}
}

// Value returns what stands for v: v itself if it is not mapped.
func (m *Mapping) Value(v *Value) *Value {
	if to := m.values[v]; to != nil {
		return to
	}
	return v
}

// Values returns Value of each.
func (m *Mapping) Values(values []*Value) []*Value { return Each(values, m.Value) }

// Block returns what stands for b: b itself if it is not mapped.
func (m *Mapping) Block(b *Block) *Block {
	if to := m.blocks[b]; to != nil {
		return to
	}
	return b
}

// Clone returns a deep copy of op, in no block. Operands go through m, which
// may be nil, and m learns every value that is copied. Isolated ops within op
// must use no value from outside them.
func (op *Op) Clone(m *Mapping) *Op {
	c := cloner{Mapping: m}
	if m == nil {
		c.Mapping, c.forgets = &Mapping{}, true
	}
	clone := c.op(op)
	c.link()
	return clone
}

// CloneInto copies r's blocks into dest, in front of before, or at the end if
// that is nil. Entry arguments that m already maps are not copied.
func (r *Region) CloneInto(dest *Region, before *Block, m *Mapping) {
	c := cloner{Mapping: m, entry: r.first}
	c.region(r, dest, before)
	c.link()
}

// cloner links operands last, since a use may be listed before its definition.
type cloner struct {
	*Mapping
	made []*Op
	// entry is the one block whose arguments the caller may have mapped away.
	entry *Block
	// forgets is set if nobody asks for the mapping afterwards.
	forgets bool
	inner   *cloner
}

func (c *cloner) op(op *Op) *Op {
	clone := allocate(op.Def, len(op.operands), len(op.results))
	clone.Loc, clone.extra = op.Loc, op.extra
	copy(clone.operands, op.operands)
	copy(clone.props, op.props)
	for i, result := range op.results {
		clone.results[i].typ = result.typ
		c.Map(result, clone.results[i])
	}
	c.made = append(c.made, clone)
	if op.flow != nil {
		regions := Each(op.flow.regions, func(r *Region) *Region { return c.region(r, &Region{}, nil) })
		clone.initFlow(regions, Each(op.flow.successors, c.Block), op.flow.properties)
	}
	return clone
}

func (c *cloner) region(r, dest *Region, before *Block) *Region {
	if c.blocks == nil {
		c.blocks = map[*Block]*Block{}
	}
	for block := range r.Blocks() {
		clone := dest.Insert(&Block{}, before)
		c.blocks[block] = clone
		for _, arg := range block.args {
			if block != c.entry || c.values[arg] == nil {
				c.Map(arg, clone.AddArg(arg.typ, arg.arg.loc))
			}
		}
	}
	for block := range r.Blocks() {
		clone := c.blocks[block]
		for op := range block.Ops() {
			if c.forgets && op.Has(IsolatedFromAbove) && len(op.operands)+len(op.results) == 0 {
				clone.Append(c.isolated(op))
			} else {
				clone.Append(c.op(op))
			}
		}
	}
	return dest
}

// isolated copies an op with a mapping of its own, which keeps that small.
func (c *cloner) isolated(op *Op) *Op {
	if c.inner == nil {
		c.inner = &cloner{Mapping: &Mapping{}, forgets: true}
	}
	inner := c.inner
	clone := inner.op(op)
	inner.link()
	const large = 1024 // clearing a map costs as much as it ever held
	if inner.made = inner.made[:0]; len(inner.values) > large {
		c.inner = nil
	}
	clear(inner.values)
	clear(inner.blocks)
	return clone
}

func (c *cloner) link() {
	for _, op := range c.made {
		for i, v := range op.operands {
			op.operands[i] = c.Value(v)
		}
		op.linkOperands(op.operands)
	}
}
