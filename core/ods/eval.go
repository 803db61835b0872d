package ods

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// A condition's value is a bool, int64, string, *ir.Type, *ir.Attr,
// *ir.Region or []any; nil for something absent; or unsure.

// unsure is the value of what cannot be worked out. It never fails a check.
type unsure struct{}

// scope is what a condition is evaluated in.
type scope struct {
	subject any // the value of `_`
	op      *ir.Op
}

func holds(condition *term, s scope) bool { return truth(eval(condition, s)) != false }

// truth returns true, false or unsure.
func truth(value any) any {
	switch value.(type) {
	case nil:
		return false
	case bool, unsure:
		return value
	}
	return true
}

func eval(t *term, s scope) any {
	if !t.isList {
		return evalWord(t, s)
	}
	switch t.word {
	case "and", "or":
		return junction(len(t.args), t.word == "or", func(i int) any { return eval(t.args[i], s) })
	case "all":
		items, ok := asList(eval(t.args[0], s))
		if !ok {
			return unsure{}
		}
		return junction(len(items), false, func(i int) any { return eval(t.args[1], scope{items[i], s.op}) })
	case "with":
		if s.subject = eval(t.args[0], s); s.subject == (unsure{}) {
			return unsure{}
		}
		return eval(t.args[1], s)
	case "if":
		if holds(t.args[0], s) {
			return eval(t.args[1], s)
		}
		return eval(t.args[2], s)
	case "of":
		return specHook.Of(s.op).field(t.args[0].word).evalIn(s.op)
	case "type":
		return must(asm.ParseType(t.args[0].word))
	}
	return call(t, s)
}

func evalWord(t *term, s scope) any {
	switch {
	case t.quoted:
		return t.word
	case t.word == "_":
		return s.subject
	case t.word == "?" || t.word == "op":
		return unsure{}
	case t.word == "true" || t.word == "false":
		return t.word == "true"
	case t.word[0] == '-' || t.word[0] >= '0' && t.word[0] <= '9':
		return t.number()
	}
	return t.word
}

// junction is "or" if decisive is true, and "and" otherwise.
func junction(count int, decisive bool, operand func(int) any) any {
	var result any = !decisive
	for i := range count {
		switch value := truth(operand(i)); value {
		case decisive:
			return decisive
		case unsure{}:
			result = value
		}
	}
	return result
}

func call(t *term, s scope) any {
	var room [3]any
	args := room[:0]
	for _, arg := range t.args {
		value := eval(arg, s)
		if _, isUnsure := value.(unsure); isUnsure {
			return value
		}
		args = append(args, value)
	}
	return apply(t, args, s.op)
}

// evalIn returns the attribute, type or list of types that f stands for in op.
func (f *field) evalIn(op *ir.Op) any {
	if f.role == attrRole {
		return attrValue(op.Props()[f.index])
	}
	values := f.values(op)
	switch {
	case f.arity == ir.Variadic:
		return anys(ir.TypesOf(values))
	case len(values) == 0:
		return nil
	}
	return values[0].Type()
}

func attrValue(a *ir.Attr) any {
	if a == nil {
		return nil
	}
	return a
}

func anys[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func asList(value any) ([]any, bool) {
	if a, ok := value.(*ir.Attr); ok && a.Kind() == ir.ArrayAttr {
		return anys(a.Elems()), true
	} else if ok && a.Kind() == ir.DenseArrayAttr {
		return anys(a.Ints()), true
	}
	list, ok := value.([]any)
	return list, ok
}

func equal(a, b any) bool {
	left, leftIsList := a.([]any)
	right, rightIsList := b.([]any)
	if leftIsList || rightIsList {
		return leftIsList && rightIsList && slices.EqualFunc(left, right, equal)
	}
	return a == b
}
