package ir

import (
	"slices"
	"strings"
)

// Named is an attribute with its name.
type Named struct {
	Name  string
	Value *Attr
}

// With pairs a name and a value. Builders ignore a nil value.
func With(name string, value *Attr) Named { return Named{name, value} }

// Dict returns the dictionary of entries, sorted by name. Of two entries with
// one name the later counts, and one with a nil value is left out.
func Dict(entries ...Named) *Attr {
	sorted := slices.Clone(entries)
	slices.SortStableFunc(sorted, byName)
	elems := make([]*Attr, 0, 2*len(sorted))
	for i, entry := range sorted {
		if entry.Value != nil && (i+1 == len(sorted) || sorted[i+1].Name != entry.Name) {
			elems = append(elems, String(entry.Name), entry.Value)
		}
	}
	return internAttr(attrScalars{kind: DictAttr}, nil, elems, nil)
}

func byName(a, b Named) int { return strings.Compare(a.Name, b.Name) }

// Entries returns the entries of a dictionary, which may be nil, in a new slice.
func (a *Attr) Entries() []Named { return a.appendEntries(nil) }

func (a *Attr) appendEntries(entries []Named) []Named {
	for i := 0; i < len(a.Elems()); i += 2 {
		entries = append(entries, Named{a.elems[i].text, a.elems[i+1]})
	}
	return entries
}

// Get returns the value of a dictionary's entry, or nil.
func (a *Attr) Get(name string) *Attr {
	if a.Kind() != DictAttr {
		return nil
	}
	for i := 0; i < len(a.elems); i += 2 {
		if a.elems[i].text == name {
			return a.elems[i+1]
		}
	}
	return nil
}
