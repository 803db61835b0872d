package main

import (
	"regexp"
	"slices"
	"strings"
)

// expr is a parsed C++ expression, of the few kinds that conditions use.
type expr struct {
	kind     exprKind
	text     string   // a name, literal, operator or lambda parameter
	template []string // the arguments in <...>
	args     []*expr  // a method's first is its receiver; an applied lambda's, the lambda
}

type exprKind int

const (
	nameExpr exprKind = iota
	literalExpr
	callExpr
	methodExpr
	operatorExpr
	listExpr
	lambdaExpr
	applyExpr
)

var (
	token      = regexp.MustCompile(`"[^"]*"|(?:::)?[$\w]+(?:::\w+)*|&&|\|\||[=!<>]=|->|\S`)
	templates  = strings.Fields("isa cast dyn_cast static_cast hasTrait getType ArrayRef SmallVector hasPromiseOrImplementsInterface")
	precedence = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"+", "-"}, {"*", "/", "%"}}
)

type exprParser struct {
	tokens []string
	failed bool
}

// parseExpr returns nil for code that is beyond it.
func parseExpr(code string) *expr {
	p := &exprParser{tokens: token.FindAllString(strings.TrimSuffix(plain(code), ";"), -1)}
	if e := p.conditional(); !p.failed && len(p.tokens) == 0 {
		return e
	}
	return nil
}

func (p *exprParser) next() string {
	if len(p.tokens) == 0 {
		p.failed = true
		return "?"
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *exprParser) at(texts ...string) bool {
	return !p.failed && len(p.tokens) > 0 && slices.Contains(texts, p.tokens[0])
}

func (p *exprParser) accept(texts ...string) bool { return p.at(texts...) && p.next() != "" }

func (p *exprParser) expect(text string) { p.failed = !p.accept(text) }

func (p *exprParser) until(end string) (skipped []string) {
	for !p.failed && !p.accept(end) {
		skipped = append(skipped, p.next())
	}
	return skipped
}

func (p *exprParser) conditional() *expr {
	e := p.binary(0)
	if !p.accept("?") {
		return e
	}
	then := p.conditional()
	p.expect(":")
	return &expr{kind: operatorExpr, text: "if", args: []*expr{e, then, p.conditional()}}
}

func (p *exprParser) binary(level int) *expr {
	if level == len(precedence) {
		return p.unary()
	}
	e := p.binary(level + 1)
	for p.at(precedence[level]...) {
		e = &expr{kind: operatorExpr, text: p.next(), args: []*expr{e, p.binary(level + 1)}}
	}
	return e
}

func (p *exprParser) unary() *expr {
	switch {
	case p.accept("!"):
		return &expr{kind: operatorExpr, text: "!", args: []*expr{p.unary()}}
	case p.accept("-"):
		return &expr{kind: literalExpr, text: "-" + p.next()}
	}
	e := p.primary()
	for {
		switch {
		case p.accept(".", "->"):
			member := p.named()
			member.kind, member.args = methodExpr, append([]*expr{e}, member.args...)
			e = member
		case p.accept("["):
			e = &expr{kind: operatorExpr, text: "at", args: append([]*expr{e}, p.arguments("]")...)}
		case e.kind == lambdaExpr && p.accept("("):
			e = &expr{kind: applyExpr, args: append([]*expr{e}, p.arguments(")")...)}
		default:
			return e
		}
	}
}

func (p *exprParser) primary() *expr {
	switch {
	case p.accept("("):
		defer p.expect(")")
		return p.conditional()
	case p.accept("{"):
		return &expr{kind: listExpr, args: p.arguments("}")}
	case p.accept("["):
		p.until("(")
		parameter := append([]string{""}, p.until(")")...)
		p.expect("{")
		p.expect("return")
		body := p.conditional()
		p.expect(";")
		p.expect("}")
		return &expr{kind: lambdaExpr, text: parameter[len(parameter)-1], args: []*expr{body}}
	}
	return p.named()
}

func (p *exprParser) named() *expr {
	e := &expr{text: strings.TrimPrefix(p.next(), "::")}
	if strings.ContainsAny(e.text[:1], `"0123456789`) {
		e.kind = literalExpr
		return e
	}
	if slices.Contains(templates, e.text) && p.accept("<") {
		e.template = strings.Split(strings.Join(p.until(">"), ""), ",")
	}
	if p.accept("(") {
		e.kind, e.args = callExpr, p.arguments(")")
	} else if e.template != nil && p.at("{") {
		return p.primary()
	}
	return e
}

func (p *exprParser) arguments(end string) (args []*expr) {
	for !p.failed && !p.accept(end) {
		if args = append(args, p.conditional()); !p.at(end) {
			p.expect(",")
		}
	}
	return args
}
