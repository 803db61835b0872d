package ods

import (
	"slices"

	"mlirplay/core/ir"
)

// Gap is something that MLIR 22 has for a definition and that we lack.
type Gap struct {
	// Name is an op's name, "!type" or "#attribute".
	Name string
	// Syntax lists what custom syntax needs; without it only the generic form works.
	Syntax []string
	// Checks lists what verification needs.
	Checks []string
}

// Gaps returns the incomplete definitions of a dialect, by name.
func Gaps(d *ir.Dialect) (gaps []Gap) {
	add := func(name string, def ir.Hooked, unverified bool) {
		s := specHook.For(def)
		if s == nil {
			return
		}
		gap := Gap{Name: name, Syntax: s.lacks, Checks: unsupplied(s.row, nil)}
		if unverified || s.unverified {
			gap.Checks = append(gap.Checks, "verifier")
		}
		if len(gap.Syntax)+len(gap.Checks) > 0 {
			gaps = append(gaps, gap)
		}
	}
	for _, name := range slices.Sorted(d.OpNames()) {
		def := ir.LookupOp(name)
		s := specHook.For(def)
		add(name, def, s != nil && s.row.has("verifier") && ir.VerifyHook.For(def) == nil && ir.VerifyRegionsHook.For(def) == nil &&
			ir.SymbolUsesHook.For(def) == nil)
	}
	for _, name := range slices.Sorted(d.TypeNames()) {
		add("!"+name, ir.LookupType(name), false)
	}
	for _, name := range slices.Sorted(d.AttrNames()) {
		add("#"+name, ir.LookupAttr(name), false)
	}
	return gaps
}

func unsupplied(t *term, names []string) []string {
	if t.isList && t.word == "supplied" && findFunction(t) == nil && !slices.Contains(names, t.args[1].word) {
		names = append(names, t.args[1].word)
	}
	for _, arg := range t.args {
		names = unsupplied(arg, names)
	}
	return names
}

// Clause returns the words of a clause in a definition's row, for the few facts
// that only their own dialect understands.
func Clause(def ir.Hooked, name string) []string { return specHook.For(def).row.find(name).words() }
