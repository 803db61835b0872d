package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var requirement = regexp.MustCompile(`::(?:Extension|Capability)::(\w+)`)

// needs lists what a target must have for a SPIR-V op or case: a version, one
// of some extensions, and one of some capabilities.
func needs(r record) (words []string) {
	for _, a := range r.each("availability") {
		if version := unqualified(a.text("instance")); a.is("MinVersion") && version != "V_1_0" {
			words = append(words, "v"+strings.ReplaceAll(version[len("V_"):], "_", "."))
		}
		for _, m := range requirement.FindAllStringSubmatch(a.text("instancePreparation"), -1) {
			words = append(words, m[1])
		}
	}
	return words
}

// caseNeeds gives pairs of a case and something that it needs, for the
// enumerations that ops and types are checked by.
func caseNeeds(def record) string {
	var pairs []string
	for _, c := range def.get("enum").each("enumerants") {
		for _, word := range needs(c) {
			if name := def.text("mnemonic"); name != "decoration" && name != "execution_mode" && name != "execution_model" && (name != "capability" || word[0] == 'v') {
				pairs = append(pairs, c.text("str"), word)
			}
		}
	}
	return clause("needs", pairs...)
}

// addEncoding states what a SPIR-V op needs and, if it is one plain instruction,
// its opcode, and the order of its operands where some are attributes.
func (w *opWriter) addEncoding(op record) {
	w.add(w.share(clause("needs", needs(op)...)))
	if !op.flag("autogenSerialization") {
		return
	}
	opcode := op.number("extendedInstOpcode")
	if op.flag("hasOpcode") {
		opcode = op.file.named("SPIRV_OC_" + op.text("spirvOpName")).number("value")
	}
	words := []string{strconv.FormatInt(opcode, 10)}
	if slices.ContainsFunc(w.clauses, func(c string) bool { return strings.HasPrefix(c, "(attr ") }) {
		words = append(words, w.groups[:len(op.dag("arguments"))]...)
	}
	w.add(list("opcode", words...))
}
