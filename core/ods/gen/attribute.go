package main

import (
	"regexp"
	"strconv"
	"strings"
)

// attribute describes an op's inherent attribute.
func (s *scope) attribute(attr record) []string {
	base := attr.root("baseAttr")
	enum := s.enumOf(base)
	check := s.check(attr)
	if enum.exists() && base.is("EnumAttrInfo") {
		check = "" // the enum clause says it all
	}
	fallback := s.attributeDefault(attr, base, enum)
	optional := attr.flag("isOptional") || fallback == "" && attr.text("defaultValue") != ""
	return []string{
		when(optional, "optional"), check, s.enum(enum), s.share(s.attributeSyntax(base)), clause("default", fallback),
	}
}

// enumOf returns the enumeration that an attribute holds, if it holds one.
func (s *scope) enumOf(attr record) record {
	switch {
	case attr.is("EnumAttrInfo"):
		return attr
	case attr.is("EnumAttr"):
		return attr.get("enum")
	}
	enum, _ := lookup(s.enums, unqualified(attr.text("returnType")), s.namespace)
	if !strings.HasPrefix(s.classWord(plain(attr.text("storageType"))), "#") {
		return record{}
	}
	return enum
}

func (s *scope) enum(enum record) string {
	if !enum.exists() {
		return ""
	}
	items := []string{
		list("bits", strconv.FormatInt(enum.number("bitwidth"), 10)), clause("separator", quote(enum.text("separator"))),
		when(enum.flag("printBitEnumPrimaryGroups"), "grouped"), when(enum.flag("printBitEnumQuoted"), "quoted"),
	}
	var cases []string
	enumerants := enum.each("enumerants")
	for i, c := range enumerants {
		value := c.number("value")
		if enumerants[0].number("value") < 0 { // they are not numbered
			value = int64(i)
		}
		cases = append(cases, strconv.Quote(c.text("str")), strconv.FormatInt(value, 10))
	}
	return s.share(list("enum", append(items, list("cases", cases...))...))
}

func (s *scope) attributeSyntax(base record) string {
	word := s.classWord(plain(base.text("storageType")))
	switch valueType := s.valueType(base); {
	case base.is("EnumAttrInfo"):
		return "(syntax enum)"
	case base.text("!name") == "SymbolNameAttr":
		return "(syntax symbol-name)"
	case valueType != "" && valueType != "none":
		return list("syntax", "typed", quote(valueType))
	default:
		return list("syntax", "attr", word)
	}
}

// valueType returns the type that an attribute's literal leaves out, or "".
func (s *scope) valueType(attr record) string {
	code := attr.get("valueType").text("builderCall")
	if code == "" {
		return ""
	}
	text, _ := strings.CutPrefix(s.translate(code), `(type "`)
	text, ok := strings.CutSuffix(text, `")`)
	return when(ok, text)
}

var (
	integers = regexp.MustCompile(`-?\b(0x[0-9a-f]+|\d+)\b`)
	quoted   = regexp.MustCompile(`^"[^"]*"$`)
)

// attributeDefault returns a default as MLIR text, or as a number for an enumeration.
func (s *scope) attributeDefault(attr, base, enum record) string {
	code := plain(attr.text("defaultValue"))
	word := s.classWord(plain(attr.text("storageType")))
	numbers := integers.FindAllString(code, -1)
	switch {
	case code == "" || word == "unit" || attr.text("constBuilderCall") == "":
		return ""
	case enum.exists() && code == "{}":
		return "0"
	case enum.exists():
		return s.enumCase(enum, code)
	case code == "{}" && strings.HasPrefix(word, "#"):
		return quote(word + "<>")
	case word == "boolean" || quoted.MatchString(code):
		return quote(code)
	case strings.Contains(code, "MaterializeInDestinationOp::getOperationName"):
		return quote(`"bufferization.materialize_in_destination"`)
	case word == "integer-literal":
		return quote(append(numbers, "0")[0] + " : " + s.valueType(base))
	case word == "integer-elements":
		return quote("dense<[" + strings.Join(numbers, ", ") + "]> : tensor<" + strconv.Itoa(len(numbers)) + "xi64>")
	case code == "{}" && strings.HasPrefix(word, "array<"):
		return quote(word)
	case code == "{}" && word == "array":
		return `"[]"`
	case code == "{}" && word == "dictionary":
		return `"{}"`
	}
	s.leftOut("default " + code)
	return ""
}

func (s *scope) enumCase(enum record, code string) string {
	for _, c := range enum.each("enumerants") {
		if c.text("symbol") == strings.TrimSuffix(unqualified(code), ")") {
			return strconv.FormatInt(c.number("value"), 10)
		}
	}
	s.leftOut("default " + code)
	return ""
}

// property describes what MLIR stores natively, as the attribute that stands
// for it in generic form.
func (s *scope) property(property record) []string {
	class := plain(property.text("storageType"))
	enum, isEnum := lookup(s.enums, class, s.namespace)
	switch {
	case isEnum:
		value := ""
		if code := property.text("defaultValue"); code != "" {
			value = s.enumCase(enum, code)
		}
		return []string{"native", s.enum(enum), "(syntax enum)", clause("default", value)}
	case class == "bool":
		return []string{"native", "(syntax attr unit)", `(default "false")`}
	}
	return []string{"native", "optional", `(syntax typed "i64")`}
}
