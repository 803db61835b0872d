package affine

import "strconv"

// Namer appends the name of a dimension or a symbol.
type Namer func(dst []byte, leaf *Expr) []byte

func defaultName(dst []byte, leaf *Expr) []byte {
	prefix := byte('s')
	if leaf.Kind == KindDim {
		prefix = 'd'
	}
	return strconv.AppendInt(append(dst, prefix), leaf.Value, 10)
}

func (e *Expr) String() string { return string(e.AppendText(nil, nil)) }

// AppendText appends e as MLIR prints it. A nil name gives d0 and s0.
func (e *Expr) AppendText(dst []byte, name Namer) []byte {
	if name == nil {
		name = defaultName
	}
	switch {
	case e.Kind == KindConst:
		return strconv.AppendInt(dst, e.Value, 10)
	case !e.IsBinary():
		return name(dst, e)
	case e.Kind == KindAdd:
		return e.RHS.appendAddend(e.LHS.AppendText(dst, name), name)
	case e.Kind == KindMul && e.RHS.IsConst(-1):
		return e.LHS.appendOperand(append(dst, '-'), name)
	}
	operator := [...]string{KindMul: " * ", KindMod: " mod ", KindFloorDiv: " floordiv ", KindCeilDiv: " ceildiv "}[e.Kind]
	return e.RHS.appendOperand(append(e.LHS.appendOperand(dst, name), operator...), name)
}

func (e *Expr) appendOperand(dst []byte, name Namer) []byte {
	if e.IsBinary() {
		return append(e.AppendText(append(dst, '('), name), ')')
	}
	return e.AppendText(dst, name)
}

// appendAddend appends " + e", as a subtraction if e has a negative factor.
func (e *Expr) appendAddend(dst []byte, name Namer) []byte {
	rest, factor := e.term()
	switch {
	case e.Kind == KindConst && e.Value < 0:
		return strconv.AppendInt(append(dst, " - "...), -e.Value, 10)
	case factor >= 0:
		return e.AppendText(append(dst, " + "...), name)
	case factor < -1:
		dst = rest.appendOperand(append(dst, " - "...), name)
		return strconv.AppendInt(append(dst, " * "...), -factor, 10)
	case rest.Kind == KindAdd:
		return rest.appendOperand(append(dst, " - "...), name)
	}
	return rest.AppendText(append(dst, " - "...), name)
}

func appendList(dst []byte, exprs []*Expr, name Namer) []byte {
	for i, e := range exprs {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = e.AppendText(dst, name)
	}
	return dst
}

func appendInputs(dst []byte, dims, symbols int) []byte {
	dst = append(appendList(append(dst, '('), Dims(0, dims), nil), ')')
	if symbols > 0 {
		dst = append(appendList(append(dst, '['), Symbols(0, symbols), nil), ']')
	}
	return dst
}

// AppendResults appends the results of m, with commas between them.
func (m *Map) AppendResults(dst []byte, name Namer) []byte { return appendList(dst, m.Results, name) }

// AppendText appends m in the form (d0)[s0] -> (d0 + s0).
func (m *Map) AppendText(dst []byte) []byte {
	return append(m.AppendResults(append(appendInputs(dst, m.Dims, m.Symbols), " -> ("...), nil), ')')
}

func (m *Map) String() string { return string(m.AppendText(nil)) }

// AppendText appends s in the form (d0)[s0] : (d0 - s0 >= 0).
func (s *Set) AppendText(dst []byte) []byte {
	dst = append(appendInputs(dst, s.Dims, s.Symbols), " : ("...)
	for i, e := range s.Constraints {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		relation := " >= 0"
		if s.IsEq[i] {
			relation = " == 0"
		}
		dst = append(e.AppendText(dst, nil), relation...)
	}
	return append(dst, ')')
}

func (s *Set) String() string { return string(s.AppendText(nil)) }
