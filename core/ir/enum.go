package ir

import (
	"math/bits"
	"slices"
	"strings"
)

// Enum is a set of named values, or of named bits.
type Enum struct {
	Cases []Case
	// Separator goes between the names of bits. It is empty for a plain enumeration.
	Separator string
	// Grouped is set if a case that covers several bits is written in their place.
	Grouped bool
}

// Case is one name in an Enum.
type Case struct {
	Name  string
	Value int64
}

// Names lists the cases.
func (e *Enum) Names() []string { return Each(e.Cases, func(c Case) string { return c.Name }) }

// Value returns the value of a case, or of several bits joined by the separator.
func (e *Enum) Value(text string) (value int64, ok bool) {
	for _, c := range e.Cases {
		if c.Name == text {
			return c.Value, true
		}
	}
	if e.Separator == "" {
		return 0, false
	}
	first, rest, several := strings.Cut(text, strings.TrimSpace(e.Separator))
	if !several {
		return 0, false
	}
	value, ok = e.Value(strings.TrimSpace(first))
	others, known := e.Value(strings.TrimSpace(rest))
	return value | others, ok && known
}

// Text spells a value. ok is false if the value is not one of e's.
func (e *Enum) Text(value int64) (text string, ok bool) {
	if e.Separator == "" || value == 0 {
		for _, c := range e.Cases {
			if c.Value == value {
				return c.Name, true
			}
		}
		return "", e.Separator != ""
	}
	var names []string
	rest := value
	for _, c := range slices.Backward(e.Cases) {
		if e.Grouped && bits.OnesCount64(uint64(c.Value)) > 1 && rest&c.Value == c.Value {
			names, rest = append(names, c.Name), rest&^c.Value
		}
	}
	for _, c := range e.Cases {
		if c.Value != 0 && rest&c.Value == c.Value && bits.OnesCount64(uint64(c.Value)) == 1 {
			names, rest = append(names, c.Name), rest&^c.Value
		}
	}
	return strings.Join(names, e.Separator), rest == 0
}

func (e *Enum) mustValue(text string) int64 {
	value, ok := e.Value(text)
	if !ok {
		panic("no enumeration case is called " + text)
	}
	return value
}

// EnumAttr returns a case of a dialect attribute that wraps an enumeration,
// as in EnumAttr("linalg.iterator_type", "parallel").
func EnumAttr(name, text string) *Attr {
	def := LookupAttr(name)
	return def.Attr(Integer(I64, def.Params[0].Enum.mustValue(text)))
}

// EnumText spells a dialect attribute that wraps an enumeration.
func (a *Attr) EnumText() string {
	text, _ := a.def.Params[0].Enum.Text(a.elems[0].Int64())
	return text
}

// Wrap returns the attribute that holds an enumeration's value for p.
func (p *PropDef) Wrap(value int64) *Attr {
	if p.Wrapper != nil {
		return p.Wrapper.Attr(Integer(I64, value))
	}
	return Integer(p.Storage, value)
}

// EnumValue returns the number in an enumeration attribute, wrapped or not.
func (a *Attr) EnumValue() int64 {
	switch a.Kind() {
	case DialectAttr:
		return a.elems[0].Int64()
	case IntegerAttr:
		return int64(a.bits)
	}
	return 0
}

// Enum spells the enumeration in the named inherent attribute, or its
// default. It returns "" if there is neither.
func (op *Op) Enum(name string) string {
	attr := op.AttrOrDefault(name)
	if attr == nil {
		return ""
	}
	text, _ := op.Def.Props[op.Def.PropIndex(name)].Enum.Text(attr.EnumValue())
	return text
}

// HasFlag reports whether op has the named inherent attribute with a bit set,
// as in op.HasFlag("overflowFlags", "nsw").
func (op *Op) HasFlag(name, flag string) bool {
	i := op.Def.PropIndex(name)
	if i < 0 {
		return false
	}
	mask := op.Def.Props[i].Enum.mustValue(flag)
	return op.AttrOrDefault(name).EnumValue()&mask == mask
}

// SetEnum sets the named inherent attribute to a case, and returns op.
func (op *Op) SetEnum(name, text string) *Op {
	i := op.Def.PropIndex(name)
	prop := &op.Def.Props[i]
	op.props[i] = prop.Wrap(prop.Enum.mustValue(text))
	return op
}
