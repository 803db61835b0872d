package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

func opName(op record) string { return op.get("opDialect").text("name") + "." + op.text("opName") }

var defaultDialect = regexp.MustCompile(`getDefaultDialect\(\)\s*\{\s*return\s*"(\w+)"`)

// opWriter gathers the clauses of one op's row.
type opWriter struct {
	*scope
	clauses []string
	tags    []string
}

func (g *generator) addOp(op record) {
	w := &opWriter{scope: g.enter(op.get("opDialect"), opName(op))}
	if w.rows[w.name] != "" {
		return
	}
	for _, arg := range slices.Concat(op.dag("arguments"), op.dag("results")) {
		w.groups = append(w.groups, arg.name)
	}
	for _, arg := range op.dag("arguments") {
		w.addArgument("in", arg)
	}
	for _, arg := range op.dag("results") {
		w.addArgument("out", arg)
	}
	for _, arg := range op.dag("regions") {
		w.add(list("region", `"`+arg.name+`"`, when(arg.is("VariadicRegion"), "variadic"), w.check(arg.record)))
	}
	for _, arg := range op.dag("successors") {
		w.add(list("successor", `"`+arg.name+`"`, when(arg.is("VariadicSuccessor"), "variadic")))
	}
	for _, trait := range op.traits("traits") {
		w.addTrait(trait)
	}
	if m := defaultDialect.FindStringSubmatch(op.text("extraClassDeclaration")); m != nil && slices.Contains(w.tags, "OpAsmOpInterface") {
		w.add(list("default-dialect", m[1]))
	}
	slices.Sort(w.tags)
	w.add(w.share(clause("tags", slices.Compact(w.tags)...)))
	w.add(when(op.flag("hasVerifier") || op.flag("hasRegionVerifier"), "verifier"))
	w.add(when(op.flag("hasCustomAssemblyFormat") && op.text("assemblyFormat") == "", "custom"))
	w.add(w.format(op))
	if op.is("SPIRV_Op") {
		w.addEncoding(op)
	}
	w.rows[w.name] = list("op", w.clauses...)
}

func (w *opWriter) add(clause string) {
	if !slices.Contains(w.clauses, clause) || strings.HasPrefix(clause, "(in ") || strings.HasPrefix(clause, "(out ") {
		w.clauses = append(w.clauses, clause)
	}
}

func (s *scope) check(constraint record) string {
	return s.share(clause("check", s.condition(constraint.get("predicate"))))
}

var spaces = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|//.*|\\s+")

var propertyName = regexp.MustCompile(`parseKeyword\("(\w+)"`)

func (s *scope) format(def record) string {
	if def.fields["assemblyFormat"] == nil {
		return ""
	}
	text := spaces.ReplaceAllStringFunc(def.text("assemblyFormat"), func(match string) string {
		if match[0] == '`' || match[0] == '"' {
			return match
		}
		return " "
	})
	// A named property is written name<value>.
	for _, arg := range def.dag("arguments") {
		if arg.is("NamedEnumPropWithAttrForm") {
			name := propertyName.FindStringSubmatch(arg.text("parser"))[1]
			text = strings.Replace(text, "$"+arg.name+"^", "`"+name+"` `` `<` $"+arg.name+"^ `>`", 1)
		}
	}
	return s.share(list("format", quote(strings.TrimSpace(text))))
}

func (w *opWriter) addArgument(head string, arg argument) {
	constraint := arg.record
	if arg.is("OpVariable") {
		constraint = arg.get("constraint")
		w.addEffects(arg.each("decorators"), arg.name)
	}
	switch {
	case constraint.is("DerivedAttr"):
	case constraint.is("Property"):
		w.add(list("attr", append([]string{arg.name}, w.property(constraint)...)...))
	case constraint.is("AttrConstraint"):
		w.add(list("attr", append([]string{arg.name}, w.attribute(constraint)...)...))
	default:
		w.add(list(head, append([]string{`"` + arg.name + `"`}, w.values(constraint)...)...))
	}
}

// values describes a group of operands or results.
func (s *scope) values(constraint record) []string {
	base := constraint
	if constraint.is("Variadic") || constraint.is("Optional") {
		base = constraint.get("baseType")
	}
	build := ""
	if code := base.text("builderCall"); code != "" {
		if build = s.translate(code); build == unknown {
			build = s.suppliedType("build")
		}
	}
	word := s.classWord(plain(base.text("cppType")))
	return []string{
		when(constraint.is("Variadic"), "variadic"), when(constraint.is("Optional"), "optional"),
		clause("nested", constraint.text("segmentAttrName")), s.check(constraint),
		s.share(clause("build", build)), clause("strip", when(strings.HasPrefix(word, "!") && !slices.Contains(slices.Collect(maps.Values(undeclared)), word), word)),
	}
}

// suppliedType is the term for a type that the dialect package works out, by
// the name "op:what".
func (s *scope) suppliedType(what string) string {
	dialect, op, _ := strings.Cut(s.name, ".")
	return list("supplied", "_", op+":"+what, dialect)
}

func (w *opWriter) addEffects(effects []record, group string) {
	for _, effect := range effects {
		if effect.is("MemoryEffect") {
			w.tags = append(w.tags, "MemoryEffectOpInterface", "StaticEffects")
			w.add(list("effect", strings.ToLower(unqualified(effect.text("effect"))), group))
		}
	}
}

func (w *opWriter) addTrait(trait record) {
	switch {
	case trait.is("TypesMatchWith"):
		derived := w.translate(trait.text("transformer"))
		if derived == unknown {
			derived = w.suppliedType(trait.text("rhs"))
		}
		w.add(list("derive", trait.text("lhs"), trait.text("rhs"), w.share(derived)))
	case trait.is("AllTypesMatch"):
		w.add(list("same", trait.texts("values")...))
	case trait.is("PredTrait"):
		w.add(w.share(clause("rule", w.condition(trait.get("predicate")))))
	case trait.is("InterfaceTrait"):
		w.tags = append(w.tags, trait.text("cppInterfaceName"), when(trait.is("SideEffectsTraitBase"), "StaticEffects"))
		w.addEffects(trait.each("effects"), "")
	default:
		w.addNativeTrait(plain(trait.text("trait")))
	}
}

func (w *opWriter) addNativeTrait(trait string) {
	name, parameters, _ := strings.Cut(trait, "<")
	parameters, _, _ = strings.Cut(parameters, ">")
	var ops []string
	for class := range strings.SplitSeq(parameters, ",") {
		op, _ := lookup(w.classes, plain(class), w.namespace)
		ops = append(ops, op)
	}
	switch name = unqualified(name); name {
	case "HasParent":
		w.add(clause("parent", ops...))
	case "SingleBlockImplicitTerminator":
		w.add(clause("terminator", ops...))
	case "NVVMRequiresSM", "NVVMRequiresSMa":
		w.add(list(name, strings.Fields(strings.ReplaceAll(parameters, ",", " "))...))
	default:
		w.tags = append(w.tags, name)
	}
}
