package ir

import "slices"

// Attr returns the named attribute, inherent or discardable, or nil.
func (op *Op) Attr(name string) *Attr {
	if i := op.Def.PropIndex(name); i >= 0 {
		return op.props[i]
	}
	return op.extra.Get(name)
}

// AttrOrDefault is Attr, but gives an absent attribute its default.
func (op *Op) AttrOrDefault(name string) *Attr {
	if i := op.Def.PropIndex(name); i >= 0 && op.props[i] == nil {
		return op.Def.Props[i].Default
	}
	return op.Attr(name)
}

// SetAttr sets the named attribute, or removes it if value is nil.
func (op *Op) SetAttr(name string, value *Attr) {
	if i := op.Def.PropIndex(name); i >= 0 {
		op.props[i] = value
	} else if op.extra.Get(name) != value {
		op.SetDiscardable(Dict(append(op.extra.Entries(), Named{name, value})...))
	}
}

// Props returns the inherent attributes, parallel to Def.Props.
func (op *Op) Props() []*Attr { return op.props }

// Discardable returns the dictionary of the other attributes, or nil if there are none.
func (op *Op) Discardable() *Attr { return op.extra }

// SetDiscardable replaces the dictionary of discardable attributes.
func (op *Op) SetDiscardable(dict *Attr) {
	if op.extra = dict; len(dict.Elems()) == 0 {
		op.extra = nil
	}
}

// OpaqueProps returns the <{...}> of an op that has no definition, or nil.
func (op *Op) OpaqueProps() *Attr {
	if op.flow == nil {
		return nil
	}
	return op.flow.properties
}

// Attrs returns all the attributes, sorted by name, in a new slice.
func (op *Op) Attrs() []Named { return op.AppendAttrs(nil) }

// AppendAttrs appends what Attrs returns to list.
func (op *Op) AppendAttrs(list []Named) []Named {
	start := len(list)
	for i, value := range op.props {
		if value != nil {
			list = append(list, Named{op.Def.Props[i].Name, value})
		}
	}
	if op.extra != nil {
		list = op.extra.appendEntries(list)
		slices.SortFunc(list[start:], byName)
	}
	return list
}
