package all

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// ParseArgument reads a literal for a parameter of type t, which may be nil if
// it is not known. For a static shape, the literal may be just what would go
// inside dense<...>, and its type may be left out.
func ParseArgument(text string, t *ir.Type) (*ir.Attr, error) {
	full := strings.TrimSpace(text)
	switch {
	case strings.Contains(full, ":"):
	case t.IsStatic():
		if !strings.HasPrefix(full, "dense<") {
			full = "dense<" + full + ">"
		}
		full += " : " + ir.Tensor(t.Shape(), t.Elem()).String()
	case t.IsShaped():
		return nil, diag.Errorf(0, "%v does not give every size, so '%s' needs its own type, as in 'dense<[1, 2]> : tensor<2x%v>'", t, text, t.Elem())
	}
	attr, err := asm.ParseAttr(full)
	if err != nil {
		return nil, diag.Errorf(0, "cannot read the argument '%s': %v", text, err)
	}
	return attr, nil
}
