package llvm

import (
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func verifyDiscardable(op *ir.Op, attr ir.Named) error {
	if attr.Name != "llvm.data_layout" {
		return nil
	}
	if attr.Value.Kind() != ir.StringAttr {
		return op.Errorf("needs '%s' to be a string, but it is %v", attr.Name, attr.Value)
	}
	for part := range strings.SplitSeq(attr.Value.Text(), "-") {
		if attr.Value.Text() != "" && !isLayoutPart(part) {
			return op.Errorf("has a data layout with the part '%s', which LLVM does not accept", part)
		}
	}
	return nil
}

// isLayoutPart checks one part of a data layout string, such as i64:64 or p1:32:32.
func isLayoutPart(part string) bool {
	if strings.IndexAny(part, "pifva") != 0 {
		return strings.IndexAny(part, "eEsnmSFPAG") == 0
	}
	alignments := strings.Split(part, ":")[1:]
	if part[0] == 'p' { // its size comes first, and its index width last
		if len(alignments) < 2 || len(alignments) > 4 {
			return false
		}
		alignments = alignments[1:min(len(alignments), 3)]
	}
	return len(alignments) > 0 && len(alignments) <= 2 && !slices.ContainsFunc(alignments, func(text string) bool {
		n, err := strconv.ParseUint(text, 10, 16)
		return err != nil || n%8 != 0 || n&(n-1) != 0 || n == 0 && part[0] != 'a'
	})
}

// paramRule says what an attribute on a function's argument or result needs.
type paramRule struct {
	kind ir.AttrKind
	// on is "pointer" or "integer" if the attribute is only for those.
	on string
}

func ruleFor(name string) paramRule {
	switch name {
	case "noalias", "readonly", "readnone", "writeonly", "nest", "nocapture", "nofree", "nonnull":
		return paramRule{ir.UnitAttr, "pointer"}
	case "sret", "byval", "byref", "elementtype", "inalloca", "preallocated":
		return paramRule{ir.TypeAttr, "pointer"}
	case "align", "dereferenceable", "dereferenceable_or_null":
		return paramRule{ir.IntegerAttr, "pointer"}
	case "signext", "zeroext":
		return paramRule{ir.UnitAttr, "integer"}
	case "noundef", "inreg", "returned":
		return paramRule{kind: ir.UnitAttr}
	case "alignstack":
		return paramRule{kind: ir.IntegerAttr}
	}
	return paramRule{}
}

const onlyForArguments = `allocalign allocptr byval byref inalloca nest nocapture nofree preallocated
	readnone readonly returned alignstack sret writeonly`

func verifyParamAttr(fn *ir.Op, isResult bool, i int, attr ir.Named) error {
	name := strings.TrimPrefix(attr.Name, "llvm.")
	types, results := iface.Signature(fn)
	if isResult {
		if types = results; wordIndex(onlyForArguments, name) >= 0 {
			return fn.Errorf("cannot have '%s' on a result", attr.Name)
		}
	}
	// Before lowering, a type such as a memref may still become a pointer.
	switch rule, t := ruleFor(name), types[i]; {
	case rule.kind != ir.NoAttr && attr.Value.Kind() != rule.kind:
		needed := [...]string{ir.UnitAttr: "no value", ir.IntegerAttr: "an integer", ir.TypeAttr: "a type"}[rule.kind]
		return fn.Errorf("needs '%s' to have %s, but it has %v", attr.Name, needed, attr.Value)
	case IsCompatible(t) && (rule.on == "pointer" && !t.Is(PtrName) || rule.on == "integer" && !t.IsInt()):
		return fn.Errorf("has '%s' on %v, but that is only for %ss", attr.Name, t, rule.on)
	}
	return nil
}
