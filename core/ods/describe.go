package ods

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mlirplay/core/ir"
)

// describe puts a constraint on `_` into words that can follow "must be".
func describe(t *term) string {
	switch {
	case !t.isList:
		return ""
	case t.word == "or":
		return joinWords(describeEach(alternatives(t)), "or")
	case t.word == "and":
		return describeConjunction(t.args)
	case t.word == "with" && t.args[0].word == "elem":
		return "of " + bracket(describe(t.args[1]))
	case t.word == "all" && t.args[0].word == "_":
		return "of " + bracket(describe(t.args[1]))
	case t.word == "all" && t.args[0].word == "shape" && t.args[1].word == "!=":
		return "where no size is " + phrase(t.args[1].args[1])
	case t.word == "with" && t.args[0].word == "value":
		return "that is " + bracket(describe(t.args[1]))
	case t.word == "!" && t.args[0].word == "is":
		return "not " + describe(t.args[0])
	case len(t.args) == 0 || t.args[0].word != "_":
		return "where " + phrase(t)
	}
	switch t.word {
	case "is":
		return describeClass(t.args[1].word)
	case "==":
		return phrase(t.args[1])
	case "supplied":
		return spaced(strings.TrimPrefix(t.args[1].word, "is")) + " of " + t.args[2].word
	case "int", "signless", "signed", "unsigned":
		return describeInteger(t)
	case "ranked", "static", "strided":
		return "that is " + t.word
	}
	return "where " + phrase(t)
}

// alternatives flattens a choice among choices.
func alternatives(t *term) (all []*term) {
	if t.word != "or" {
		return ir.List(t)
	}
	for _, arg := range t.args {
		all = append(all, alternatives(arg)...)
	}
	return all
}

func describeEach(terms []*term) (parts []string) {
	for _, t := range terms {
		if part := describe(t); part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return parts
}

func describeConjunction(terms []*term) string {
	var nouns, elements, conditions []string
	for _, part := range describeEach(terms) {
		switch condition, isCondition := strings.CutPrefix(part, "where "); {
		case isCondition:
			conditions = append(conditions, condition)
		case strings.HasPrefix(part, "of "):
			elements = append(elements, part)
		case len(nouns) == 1 && strings.Contains(part, strings.TrimPrefix(nouns[0], "a ")):
			nouns[0] = part // it says the same, and more
		case part != "that is ranked":
			nouns = append(nouns, strings.Replace(part, "a tensor or a vector", "a tensor or vector", 1))
		}
	}
	text := strings.Join(append(nouns, elements...), " ")
	if len(conditions) > 0 {
		text += " where " + joinWords(conditions, "and")
	}
	return strings.TrimSpace(text)
}

func describeInteger(t *term) string {
	if len(t.args) == 1 {
		return article(strings.TrimPrefix(t.word+" integer", "int "))
	}
	prefix := map[string]string{"signless": "i", "signed": "si", "unsigned": "ui"}[t.word]
	if prefix == "" {
		return "an integer of " + t.args[1].word + " bits"
	}
	return prefix + t.args[1].word
}

func describeClass(class string) string {
	switch {
	case class == "index" || class == "unit" || class == "none" || strings.ContainsAny(class, "!#<"):
		return class
	case strings.HasSuffix(class, "elements"):
		return "dense " + strings.ReplaceAll(class, "-", " ")
	case class == "quantized" || class == "shaped" || class == "complex" || class == "function":
		return article(class + " type")
	}
	return article(strings.ReplaceAll(class, "-", " "))
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiouAEIOU") {
		return "an " + noun
	}
	return "a " + noun
}

// spaced turns CamelCase into words.
func spaced(name string) string {
	var words strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return article(words.String())
}

func bracket(text string) string {
	if strings.Contains(text, " or ") {
		return "(" + text + ")"
	}
	return text
}

func joinWords(parts []string, conjunction string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " " + conjunction + " " + parts[last]
	}
	return strings.Join(parts, "")
}

// phrases words each function, with $1 and $2 for its arguments.
var phrases = [...][2]string{
	{"==", "$1 is $2"}, {"!=", "$1 is not $2"}, {">", "$1 is above $2"}, {">=", "$1 is at least $2"},
	{"<", "$1 is below $2"}, {"<=", "$1 is at most $2"}, {"!", "it is false that $1"}, {"in", "$1 is one of $2"},
	{"of", "'$1'"}, {"type", "$1"}, {"type-of", "the type of $1"}, {"types", "$1"}, {"operand", "operand #$1"},
	{"result", "result #$1"}, {"elem", "the element type of $1"}, {"scalar", "the element type of $1"},
	{"count", "the element count of $1"}, {"param", "the $2 of $1"}, {"at", "item $2 of $1"},
	{"present", "the presence of $1"}, {"power-of-2", "$1 is a power of 2"}, {"sorted", "$1 is sorted"},
	{"scalable", "the scalable flags of $1"}, {"if", "$2"}, {"ranked", "$1 is ranked"},
	{"+", "$1 + $2"}, {"-", "$1 - $2"}, {"*", "$1 * $2"}, {"/", "$1 / $2"}, {"%", "$1 mod $2"},
}

// phrase puts any term into words.
func phrase(t *term) string {
	switch {
	case t.word == "_":
		return "it"
	case !t.isList:
		return t.word
	case t.word == "and" || t.word == "or":
		return joinWords(slices.Compact(ir.Each(t.args, phrase)), t.word)
	case t.word == "list":
		return "[" + strings.Join(ir.Each(t.args, phrase), ", ") + "]"
	case t.word == "with":
		return phrase(t.args[0]) + " is " + describe(t.args[1])
	case t.word == "all":
		return "for each item in " + phrase(t.args[0]) + ", " + phrase(t.args[1])
	case t.word == "!" && t.args[0].word == "<":
		return phrase(&term{word: ">=", isList: true, args: t.args[0].args})
	case t.word == "is" || t.word == "supplied" || t.word == "int" || strings.Contains(t.word, "sign"):
		return phrase(t.args[0]) + " is " + describe(&term{word: t.word, isList: true, args: append([]*term{{word: "_"}}, t.args[1:]...)})
	}
	text := "the " + t.word + " of $1"
	for _, entry := range &phrases {
		if entry[0] == t.word {
			text = entry[1]
		}
	}
	for i, arg := range t.args {
		text = strings.ReplaceAll(text, "$"+strconv.Itoa(i+1), phrase(arg))
	}
	if noun, ok := strings.CutSuffix(text, " of it"); ok && strings.HasPrefix(noun, "the ") {
		return "its " + noun[len("the "):]
	}
	return text
}
