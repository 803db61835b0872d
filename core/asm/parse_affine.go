package asm

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// AffineOperands collects the values that stand for the dimensions and symbols
// of affine expressions, as in `%i + symbol(%n)`. The zero value is ready.
type AffineOperands struct {
	Dims, Symbols []Operand
}

// affineParser reads affine expressions over declared names, or over values.
type affineParser struct {
	*Parser
	inputs    map[string]*affine.Expr
	operands  *AffineOperands
	operators int
}

// AffineExpr reads an expression over values, and adds the new ones to operands.
func (p *Parser) AffineExpr(operands *AffineOperands) *affine.Expr {
	return (&affineParser{Parser: p, operands: operands}).expr()
}

// AffineExprOver reads an expression over names that the caller has declared.
func (p *Parser) AffineExprOver(inputs map[string]*affine.Expr) *affine.Expr {
	return (&affineParser{Parser: p, inputs: inputs}).expr()
}

// AffineMapIn reads a list of expressions over values, in brackets. It returns
// their map, and its operands: the dimensions, then the symbols.
func (p *Parser) AffineMapIn(opening, closing string) (*affine.Map, []Operand) {
	var operands AffineOperands
	var results []*affine.Expr
	p.List(opening, closing, func() { results = append(results, p.AffineExpr(&operands)) })
	return affine.NewMap(len(operands.Dims), len(operands.Symbols), results...), slices.Concat(operands.Dims, operands.Symbols)
}

// AffineMap reads (d0)[s0] -> (d0 + s0).
func (p *Parser) AffineMap() *affine.Map {
	a := &affineParser{Parser: p}
	m := affine.NewMap(a.declarations())
	p.Expect("->")
	p.List("(", ")", func() { m.Results = append(m.Results, a.expr()) })
	return m
}

// IntegerSet reads (d0)[s0] : (d0 >= s0).
func (p *Parser) IntegerSet() *affine.Set {
	a, set := &affineParser{Parser: p}, &affine.Set{}
	set.Dims, set.Symbols = a.declarations()
	p.Expect(":")
	p.List("(", ")", func() {
		lhs, isEq := a.expr(), false
		switch {
		case a.relation(">"):
			lhs = affine.Sub(lhs, a.expr())
		case a.relation("<"):
			lhs = affine.Sub(a.expr(), lhs)
		case a.relation("="):
			lhs, isEq = affine.Sub(lhs, a.expr()), true
		default:
			p.ExpectedHere("'>=', '<=' or '=='")
		}
		set.Constraints, set.IsEq = append(set.Constraints, lhs), append(set.IsEq, isEq)
	})
	if len(set.Constraints) == 0 {
		set.Constraints, set.IsEq = []*affine.Expr{affine.Const(0)}, []bool{true}
	}
	return set
}

func (a *affineParser) relation(first string) bool {
	if !a.Accept(first) {
		return false
	}
	a.Expect("=")
	return true
}

func (p *Parser) affineAttr() (attr *ir.Attr) {
	start, text := p.at.start, p.cacheKey()
	if attr := p.attrByText[text]; attr != nil {
		p.lexFrom(start + len(text))
		return attr
	}
	isMap := p.take() == "affine_map"
	p.Expect("<")
	if isMap {
		attr = ir.AffineMap(p.AffineMap())
	} else {
		attr = ir.IntegerSet(p.IntegerSet())
	}
	p.Expect(">")
	if p.at.prevEnd == start+len(text) {
		put(&p.attrByText, text, attr)
	}
	return attr
}

func (a *affineParser) declarations() (dims, symbols int) {
	dims = a.declare("(", ")", affine.Dim)
	if a.Peek("[") {
		symbols = a.declare("[", "]", affine.Symbol)
	}
	return dims, symbols
}

func (a *affineParser) declare(opening, closing string, input func(int) *affine.Expr) (count int) {
	a.List(opening, closing, func() {
		name := a.at.tok.Text
		if a.at.tok.Kind != TokIdent {
			a.Expected("a name such as d0")
		}
		if a.inputs[name] != nil {
			a.Failf("'%s' is declared a second time", name)
		}
		put(&a.inputs, a.take(), input(count))
		count++
	})
	return count
}

func (a *affineParser) expr() *affine.Expr {
	a.operators = 0
	return a.sum()
}

func (a *affineParser) operator() diag.Pos {
	pos := a.Pos()
	a.operators++
	a.limit("the count of operators in an affine expression", a.operators, MaxAffineOperators)
	a.Next()
	return pos
}

func (a *affineParser) sum() *affine.Expr {
	sum := a.product()
	for a.Peek("+") || a.at.tok.Text == "-" {
		combine := affine.Add
		if a.Peek("-") {
			combine = affine.Sub
		}
		a.operator()
		sum = combine(sum, a.product())
	}
	return sum
}

func (a *affineParser) product() *affine.Expr {
	for lhs := a.factor(); ; {
		name, kind := a.at.tok.Text, affine.KindMul
		switch name {
		case "*":
		case "floordiv":
			kind = affine.KindFloorDiv
		case "ceildiv":
			kind = affine.KindCeilDiv
		case "mod":
			kind = affine.KindMod
		default:
			return lhs
		}
		pos, rhs := a.operator(), a.factor()
		if !rhs.IsSymbolic() && kind != affine.KindMul {
			a.FailAt(pos, "this is not affine: the right side of '%s' depends on a dimension", name)
		}
		if !rhs.IsSymbolic() && !lhs.IsSymbolic() {
			a.FailAt(pos, "this is not affine: both sides of '*' depend on a dimension")
		}
		lhs = affine.Binary(kind, lhs, rhs)
	}
}

func (a *affineParser) factor() *affine.Expr {
	a.Enter()
	defer a.Leave()
	switch tok := a.at.tok; {
	case tok.Kind == TokInt:
		return affine.Const(a.natural("a constant that fits in 63 bits"))
	case a.Accept("-"):
		return affine.Neg(a.factor())
	case a.Accept("("):
		inner := a.sum()
		a.Expect(")")
		return inner
	case a.operands != nil && a.Accept("symbol"):
		a.Expect("(")
		symbol := a.value(&a.operands.Symbols, affine.Symbol)
		a.Expect(")")
		return symbol
	case a.operands != nil && tok.Kind == TokValue:
		return a.value(&a.operands.Dims, affine.Dim)
	case a.operands != nil || tok.Kind != TokIdent:
		a.ExpectedHere("an affine expression")
	case a.inputs[tok.Text] == nil:
		a.Failf("'%s' is not one of the dimensions or symbols declared here", tok.Text)
	}
	return a.inputs[a.take()]
}

// value reads an operand. One that was seen before keeps its first role.
func (a *affineParser) value(list *[]Operand, input func(int) *affine.Expr) *affine.Expr {
	operand := a.Operand()
	same := func(o Operand) bool { return o.Name == operand.Name && o.Number == operand.Number }
	if i := slices.IndexFunc(a.operands.Dims, same); i >= 0 {
		return affine.Dim(i)
	}
	if i := slices.IndexFunc(a.operands.Symbols, same); i >= 0 {
		return affine.Symbol(i)
	}
	*list = append(*list, operand)
	a.limit("the count of values in an affine map", len(*list), MaxAffineOperators)
	return input(len(*list) - 1)
}
