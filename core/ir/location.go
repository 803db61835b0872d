package ir

import "mlirplay/core/diag"

// Loc says where an op or block argument comes from. A rewrite gives new ops
// the Loc of the op that they replace, which carries all three parts along.
type Loc struct {
	// Pos is the place in the text that was parsed. Errors point here, even if
	// the text gave a loc(...).
	Pos diag.Pos
	// Origin is the number that MarkOrigins last gave this op or its
	// forerunner, or 0.
	Origin int32
	// Attr is MLIR's location. If it is nil, the location is the file, line and
	// column of Pos.
	Attr *Attr
}

// MarkOrigins numbers root and the ops in it from 1, in pre-order. After a
// pass, each op's Loc.Origin then names the op that it came from.
func MarkOrigins(root *Op) {
	next := int32(0)
	for op := range root.PreOrder() {
		next++
		op.Loc.Origin = next
	}
}

// UnknownLoc is loc(unknown).
var UnknownLoc = internAttr(attrScalars{kind: UnknownLocAttr}, nil, nil, nil)

// FileLoc returns a place in a file. numbers holds a line, then optionally a
// column, then optionally an end column or an end line and column. Text gives
// file back, and Ints the numbers.
func FileLoc(file string, numbers ...int64) *Attr {
	return internAttr(attrScalars{kind: FileLocAttr, text: file}, numbers, nil, nil)
}

// NameLoc returns loc("name"(child)). Text gives name back, and Elems the child.
func NameLoc(name string, child *Attr) *Attr {
	return internAttr(attrScalars{kind: NameLocAttr, text: name}, nil, []*Attr{child}, nil)
}

// CallSiteLoc returns loc(callsite(callee at caller)). Elems gives the two back.
func CallSiteLoc(callee, caller *Attr) *Attr {
	return internAttr(attrScalars{kind: CallSiteLocAttr}, nil, []*Attr{callee, caller}, nil)
}

// FusedLoc returns loc(fused<metadata>[locs...]), with parts that repeat or
// are unknown left out. Elems gives metadata, which may be nil, then the parts.
func FusedLoc(metadata *Attr, locs ...*Attr) *Attr {
	elems := []*Attr{metadata}
	seen := map[*Attr]bool{UnknownLoc: true}
	for _, loc := range locs {
		parts := []*Attr{loc}
		if loc.kind == FusedLocAttr && loc.elems[0] == metadata {
			parts = loc.elems[1:]
		}
		for _, part := range parts {
			if !seen[part] {
				seen[part] = true
				elems = append(elems, part)
			}
		}
	}
	if len(elems) == 1 {
		elems = append(elems, UnknownLoc)
	}
	if len(elems) == 2 && metadata == nil {
		return elems[1]
	}
	return internAttr(attrScalars{kind: FusedLocAttr}, nil, elems, nil)
}

// IsLoc reports whether a is a location.
func (a *Attr) IsLoc() bool { return a.Kind() >= UnknownLocAttr }
