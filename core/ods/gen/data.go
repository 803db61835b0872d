package main

import (
	"regexp"
	"slices"
	"strings"
)

// dataDefs returns the dialect types and attributes in a file.
func dataDefs(f *file) []record {
	return slices.DeleteFunc(f.all("AttrOrTypeDef"), func(def record) bool {
		return def.get("dialect").text("name") == "builtin"
	})
}

// dataName returns "!dialect.mnemonic" or "#dialect.mnemonic".
func dataName(def record) string {
	sigil, name := "#", def.text("attrName")
	if def.is("TypeDef") {
		sigil, name = "!", def.text("typeName")
	}
	if mnemonic := def.text("mnemonic"); mnemonic != "" {
		name = def.get("dialect").text("name") + "." + mnemonic
	}
	return sigil + name
}

func dataTags(def record) (tags []string) {
	for _, trait := range def.traits("traits") {
		if trait.is("InterfaceTrait") {
			tags = append(tags, trait.text("cppInterfaceName"))
		} else if !trait.is("PredTrait") {
			tags = append(tags, unqualified(trait.text("trait")))
		}
	}
	if base := unqualified(def.text("cppBaseClassName")); builtinClasses[base] == "" {
		tags = append(tags, base)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func (g *generator) addData(def record) {
	s := g.enter(def.get("dialect"), dataName(def))
	if s.rows[s.name] != "" {
		return
	}
	var clauses []string
	for _, param := range def.dag("parameters") {
		clauses = append(clauses, list("param", append([]string{param.name}, s.parameter(def, param)...)...))
	}
	var implied []string // pairs of a case, and another that comes with it
	for _, c := range def.get("enum").each("enumerants") {
		for _, other := range c.each("implies") {
			implied = append(implied, c.text("str"), other.text("str"))
		}
	}
	clauses = append(clauses, clause("implies", implied...), when(strings.HasPrefix(s.name, "#spirv."), caseNeeds(def)))
	s.rows[s.name] = list("data", append(clauses,
		s.share(clause("tags", dataTags(def)...)), when(def.flag("genMnemonicAlias"), "alias"),
		when(def.flag("genVerifyDecl"), "verifier"), when(def.flag("hasCustomAssemblyFormat"), "custom"), s.format(def))...)
}

var (
	integerClass = regexp.MustCompile(`^(unsigned( int)?|u?int(\d+_t)?|size_t|Level|Dimension)$`)
	wrapperClass = regexp.MustCompile(`^(ArrayRef|SmallVector|optional)<(.*)>$`)
	emptyDefault = regexp.MustCompile(`^(nullptr|nullopt|\{\}|""|[\w:<> ]+\(\))$`)
)

func (s *scope) parameter(def record, param argument) []string {
	class := plain(param.literal + param.text("cppType"))
	inner := class
	if m := wrapperClass.FindStringSubmatch(class); m != nil {
		inner = plain(m[2])
	}
	enum, _ := lookup(s.enums, inner, s.namespace)
	if def.is("EnumAttr") {
		enum = def.get("enum")
	}
	syntax := s.parameterSyntax(inner, enum)
	if parser := param.text("parser"); parser != "" && !enum.exists() && !strings.Contains(class, "StringRef") {
		syntax = "custom " + def.text("mnemonic") + ":" + param.name
	}
	code := plain(param.text("defaultValue"))
	return []string{
		when(code != "" || strings.HasPrefix(class, "optional<"), "optional"),
		when(class != inner && !strings.HasPrefix(class, "optional<"), "list"),
		when(param.is("AttributeSelfTypeParameter"), "self-type"), when(param.is("EnumParameter"), "bare"),
		when(param.is("TypeConstraint") || param.is("AttrConstraint") && !enum.exists(), s.check(param.record)),
		s.enum(enum), s.share(list("syntax", syntax)), clause("default", s.parameterDefault(code, class, enum)),
	}
}

func (s *scope) parameterSyntax(class string, enum record) string {
	word := s.classWord(class)
	switch {
	case enum.exists():
		return "enum"
	case integerClass.MatchString(class):
		return "int" + when(class[0] == 'u', " unsigned")
	case class == "bool":
		return "attr boolean"
	case class == "StringRef" || class == "string":
		return "attr string"
	case class == "AffineMap":
		return "map"
	case class == "APInt":
		return "int"
	case class == "APFloat":
		return `typed "f64"`
	case strings.HasPrefix(word, "!") || word != "type-literal" && !strings.HasPrefix(word, "#") && strings.Contains(class, "Type") && !strings.Contains(class, "Attr"):
		return "type " + word
	}
	return strings.TrimSpace("attr " + word)
}

// parameterDefault returns a default as attributeDefault does. An empty value
// is no default: the parameter is then absent.
func (s *scope) parameterDefault(code, class string, enum record) string {
	empty := emptyDefault.MatchString(code)
	switch {
	case code == "":
		return ""
	case class == "bool":
		return quote(when(empty, "false") + when(!empty, code))
	case empty:
		return when(integerClass.MatchString(class) || enum.exists(), "0")
	case enum.exists():
		return s.enumCase(enum, code)
	case quoted.MatchString(code):
		return quote(code)
	case integerClass.MatchString(class) && integers.MatchString(code):
		return integers.FindString(code)
	case class == "BoolAttr":
		return quote(when(strings.Contains(code, "true"), "true") + when(strings.Contains(code, "false"), "false"))
	case class == "IntegerAttr":
		return quote(integers.FindAllString(code, -1)[1])
	case class == "ArrayAttr":
		return quote("[" + strings.Join(integers.FindAllString(code, -1), " : i32, ") + " : i32]")
	case strings.HasPrefix(code, "NoneType"):
		return `"none"`
	}
	s.leftOut("default " + code)
	return ""
}
