package explore

import (
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/passes"
	"mlirplay/passes/all"
	"mlirplay/triage"
)

// OpNames lists the ops of a dialect, or all the dialects if that is "".
func OpNames(dialect string) []string {
	if dialect == "" {
		return slices.Sorted(ir.DialectNames())
	}
	if d := ir.LookupDialect(dialect); d != nil {
		return slices.Sorted(d.OpNames())
	}
	return nil
}

// PassOptions lists the passes that we have, each with the options that it supports.
func PassOptions() map[string][]string {
	found := map[string][]string{}
	for _, def := range all.Passes {
		var options passes.Options
		if def.New != nil {
			def.New().Options(&options)
		} else if def.Recipe != nil {
			def.Recipe().Options(&options)
		}
		found[def.Name] = options.Names()
	}
	return found
}

// Description says what an op takes and gives.
type Description struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	// Generic is the op at hand in generic form, without what its regions hold.
	Generic string `json:"generic"`
}

// Describe returns nil unless word, which is at a place, names an op.
func Describe(r *triage.Result, at triage.Place, word string) *Description {
	if op := r.OpAt(at); op != nil && op.IsDefined() && strings.HasSuffix("."+op.Name(), "."+word) {
		text := string(asm.Print(op, asm.PrintOptions{Generic: true, LocalScope: true, ElideOver: 16}))
		lines := strings.Split(strings.TrimSpace(text), "\n")
		if len(lines) > 1 {
			lines = []string{lines[0], "…", lines[len(lines)-1]}
		}
		return &Description{op.Name(), signature(op.Def), strings.Join(lines, " ")}
	}
	if def := ir.LookupOp(word); def != nil {
		return &Description{Name: word, Signature: signature(def)}
	}
	return nil
}

// signature follows the order of the generic form.
func signature(def *ir.OpDef) string {
	var props []ir.Part
	for _, prop := range def.Props {
		if prop.Optional || prop.Default != nil {
			props = append(props, ir.Part{Name: prop.Name, Arity: ir.Optional})
		} else if prop.Name != ir.OperandSegments && prop.Name != ir.ResultSegments {
			props = append(props, ir.Part{Name: prop.Name})
		}
	}
	list := func(before string, parts []ir.Part, after string) string {
		if len(parts) == 0 {
			return ""
		}
		names := ir.Each(parts, func(part ir.Part) string { return part.Name + [...]string{"", "?", "…"}[part.Arity] })
		return before + strings.Join(names, ", ") + after
	}
	return def.Name + "(" + list("", def.Operands, "") + ")" + list(" [", def.Successors, "]") + list(" <{", props, "}>") +
		list(" ({", def.Regions, "})") + list(" -> ", def.Results, "")
}
