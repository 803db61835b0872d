package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// unknown is the term for what cannot be put in the table's vocabulary.
const unknown = "?"

// condition returns the term for a predicate record, or "" if it says nothing.
func (s *scope) condition(predicate record) string {
	term := s.translate(s.code(predicate))
	return when(term != "true" && term != unknown, term)
}

// code spells a predicate tree as one expression.
func (s *scope) code(p record) string {
	if !p.exists() {
		return "true"
	}
	if p.is("CPred") {
		if parseExpr(p.text("predExpr")) == nil {
			s.leftOut(plain(p.text("predExpr")))
			return "unparsed"
		}
		return "(" + plain(p.text("predExpr")) + ")"
	}
	var children []string
	for _, child := range p.each("children") {
		children = append(children, s.code(child))
	}
	switch {
	case p.is("And"):
		return "(" + strings.Join(append(children, "true"), " && ") + ")"
	case p.is("Or"):
		return "(" + strings.Join(append(children, "false"), " || ") + ")"
	case p.is("Neg"):
		return "!" + children[0]
	case p.is("SubstLeaves"):
		return "[](auto $_self) { return " + children[0] + "; }(" + p.text("replacement") + ")"
	}
	// A lambda's parameter is always the subject, whatever it is called.
	return "(" + p.text("prefix") + children[0] + p.text("suffix") + ")"
}

func (s *scope) translate(code string) string {
	if e := parseExpr(code); e != nil {
		return s.term(e, "$_self")
	}
	s.leftOut(plain(code))
	return unknown
}

// term translates e, in which the name subject becomes `_`.
func (s *scope) term(e *expr, subject string) string {
	switch e.kind {
	case literalExpr:
		return e.text
	case nameExpr:
		return s.variable(e.text, subject)
	case lambdaExpr:
		return s.term(e.args[0], e.text)
	case applyExpr:
		if len(e.args) != 2 {
			return unknown
		}
		body, value := s.term(e.args[0], subject), s.term(e.args[1], subject)
		if value == "_" || !strings.Contains(body, "_") {
			return body
		}
		return list("with", value, body)
	case operatorExpr:
		if e.text == "&&" || e.text == "||" {
			return s.junction(e, subject)
		}
	}
	var args []string
	for _, arg := range e.args {
		if !isContext(arg) {
			args = append(args, s.term(arg, subject))
		}
	}
	term := s.apply(e, args)
	if slices.Contains(args, unknown) {
		return unknown
	}
	if term == unknown {
		s.leftOut(e.text)
	}
	return term
}

func isContext(e *expr) bool { return e.text == "$_ctxt" || e.text == "getContext" }

func (s *scope) variable(name, subject string) string {
	switch name {
	case subject, "$_self":
		return "_"
	case "true", "false", "$_op", "$_builder":
		return strings.TrimPrefix(name, "$_")
	}
	if group := s.group(strings.TrimPrefix(name, "$")); group != "" {
		return group
	}
	s.leftOut(name)
	return unknown
}

// group returns the term for the operands, results or attribute that a name
// or a getter's stem stands for, or "".
func (s *scope) group(name string) string {
	for _, group := range s.groups {
		if group != "" && strings.EqualFold(strings.ReplaceAll(group, "_", ""), strings.ReplaceAll(name, "_", "")) {
			return list("of", group)
		}
	}
	return ""
}

func (s *scope) junction(e *expr, subject string) string {
	head, neutral, decisive := "and", "true", "false"
	if e.text == "||" {
		head, neutral, decisive = "or", "false", "true"
	}
	var terms []string
	var add func(*expr)
	add = func(part *expr) {
		if part.kind == operatorExpr && part.text == e.text {
			add(part.args[0])
			add(part.args[1])
		} else if term := s.term(part, subject); term != neutral && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	add(e)
	switch {
	case slices.Contains(terms, decisive):
		return decisive
	case len(terms) == 0:
		return neutral
	case len(terms) == 1:
		return terms[0]
	}
	return list(head, terms...)
}

// renamed gives our word for functions and methods that keep their arguments.
var renamed = map[string]string{
	"getElementType": "elem", "getElementTypeOrSelf": "scalar", "getRank": "rank", "getShape": "shape",
	"getNumElements": "count", "getVectorNumElements": "count", "getValue": "value", "getInt": "value",
	"size": "size", "getScalableDims": "scalable", "getElementTypeBitWidth": "width", "getTypeID": "kind",
	"getStorageTypeIntegralWidth": "width", "getInputs": "inputs", "getResults": "results",
	"hasRank": "ranked", "hasStaticShape": "static", "isStrided": "strided", "isPowerOf2": "power-of-2",
	"isInteger": "int", "isSignlessInteger": "signless", "isSignedInteger": "signed", "isUnsignedInteger": "unsigned",
	"all_of": "all", "is_sorted": "sorted", "bool": "present", "clone": "with-elem", "setElementType": "with-elem",
	"dropDim": "drop-dim", "setDim": "set-dim", "SmallVector": "repeat", "getSparseTensorEncoding": "encoding",
}

// rephrased spells functions and methods in terms of others; $1 is the first
// argument or the receiver.
var rephrased = map[string]string{
	"cast": "$1", "dyn_cast": "$1", "static_cast": "$1", "ArrayRef": "$1", "VectorType": "$1", "Builder": "$1",
	"asArrayRef": "$1", "getTypes": "(types $1)", "getDimSize": "(at (shape $1) $2)", "is_contained": "(in $2 $1)",
	"isF16": `(== $1 (type "f16"))`, "isF32": `(== $1 (type "f32"))`, "isF64": `(== $1 (type "f64"))`,
	"isIndex": "(is $1 index)", "isSignlessIntOrIndex": "(or (signless $1) (is $1 index))",
	"isStrictlyPositive": "(> $1 0)", "isNegative": "(< $1 0)", "allDimsScalable": "(all (scalable $1) (== _ 1))",
	"hasNItems": "(== (size $1) $2)", "hasNItemsOrLess": "(<= (size $1) $2)", "hasNItemsOrMore": "(>= (size $1) $2)",
	"getI1SameShape": `(with-elem $1 (type "i1"))`, "getUnaryOpResultType": `(with-elem $1 (type "i1"))`,
	"cloneWith": "(with-elem $1 $3)", "isa_tosa_shape_type": "(is $1 !tosa.shape)",
	"isScalableVectorType": "(is $1 scalable-vector)", "getIndexType": `(type "index")`,
	"getOperand": "(operand $2)", "getResult": "(result $2)", "getNumOperands": "true", "getNumResults": "true",
}

var (
	placeholder = regexp.MustCompile(`\$\d`)
	scalarName  = regexp.MustCompile(`^(?:get)?(?:(B)?F(?:loat)?|(I))(\d+\w*)Type$`)
)

func (s *scope) apply(e *expr, args []string) string {
	name := unqualified(e.text)
	switch {
	case e.kind == listExpr:
		return list("list", args...)
	case e.kind == operatorExpr && e.text == ">" && args[0] == "true":
		return "true"
	case e.kind == operatorExpr:
		return list(e.text, args...)
	case renamed[name] != "":
		return list(renamed[name], args...)
	case rephrased[name] != "":
		return placeholder.ReplaceAllStringFunc(rephrased[name], func(p string) string { return args[p[1]-'1'] })
	case name == "isa" || name == "hasTrait":
		return s.isa(args[0], e.template)
	case e.template != nil && name != "getType":
		return unknown
	case name == "getType" && e.template != nil:
		return s.construct(e.template[0], args[1:])
	case name == "getType":
		return list("type-of", args...)
	case name == "getIntegerType":
		return s.construct("IntegerType", args[1:])
	case name == "get":
		return s.construct(strings.TrimSuffix(e.text, "::get"), args)
	case scalarName.MatchString(name):
		return scalarType(name)
	}
	return s.applyOther(e, args)
}

// applyOther handles getters, and functions that a dialect package may supply.
func (s *scope) applyOther(e *expr, args []string) string {
	stem, getter := strings.CutPrefix(e.text, "get")
	switch {
	case getter && len(args) == 0:
		for _, suffix := range []string{"", "Type", "VectorType"} {
			if group := s.group(strings.TrimSuffix(stem, suffix)); group != "" {
				return group
			}
		}
	case getter && e.kind == methodExpr && len(args) == 1 && args[0] != "op":
		return list("param", args[0], strings.ToLower(stem[:1])+stem[1:])
	case e.kind == callExpr && len(args) == 1:
		return list("supplied", args[0], unqualified(e.text), s.owner(e.text))
	}
	return unknown
}

// owner returns the dialect that supplies a function.
func (s *scope) owner(function string) string {
	if namespace, _, ok := strings.Cut(function, "::"); ok {
		return strings.ToLower(namespace)
	}
	dialect, _, _ := strings.Cut(strings.TrimLeft(s.name, "!#"), ".")
	return dialect
}

func scalarType(class string) string {
	m := scalarName.FindStringSubmatch(class)
	prefix := strings.ToLower(m[1]) + "f"
	if m[2] != "" {
		prefix = "i"
	}
	return list("type", quote(prefix+m[3]))
}

func (s *scope) isa(subject string, classes []string) string {
	var terms []string
	for _, class := range classes {
		class = strings.TrimPrefix(class, "::")
		word := s.classWord(class)
		switch {
		case class == "ValueSemantics":
			terms = append(terms, list("is", subject, "tensor"), list("is", subject, "vector"))
		case class == "FloatTF32Type":
			terms = append(terms, list("==", subject, `(type "tf32")`))
		case scalarName.MatchString(class):
			terms = append(terms, list("==", subject, scalarType(class)))
		case word != "":
			terms = append(terms, list("is", subject, word))
		default:
			s.leftOut("class " + class)
			return unknown
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return list("or", terms...)
}

// classWord returns what the `is` function calls a class, or "".
func (s *scope) classWord(class string) string {
	if word := builtinClasses[class]; word != "" {
		return word
	}
	if s.tags[unqualified(class)] {
		return unqualified(class)
	}
	word, _ := lookup(s.classes, class, s.namespace)
	return word
}

func (s *scope) construct(class string, args []string) string {
	class = strings.TrimPrefix(class, "::")
	word := s.classWord(class)
	switch {
	case scalarName.MatchString(class):
		return scalarType(class)
	case word == "integer" && len(args) == 1:
		if _, err := strconv.Atoi(args[0]); err == nil {
			return list("type", quote("i"+args[0]))
		}
		return list("make-int", args...)
	case word == "none":
		return `(type "none")`
	case word == "vector" && len(args) == 2:
		return list("make-vector", args...)
	case strings.HasPrefix(word, "!"):
		return list("make", append([]string{word}, args...)...)
	}
	return unknown
}
