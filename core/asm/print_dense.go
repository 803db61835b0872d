package asm

import "mlirplay/core/ir"

// hexOver is the count of elements past which MLIR writes them in hexadecimal.
const hexOver = 100

// elements writes an elements attribute without its type.
func (p *Printer) elements(a *ir.Attr) {
	switch most := p.options.ElideOver; {
	case p.finder != nil: // elements hold nothing that could have an alias
	case a.Kind() == ir.ResourceAttr:
		if resource := a.Resource(); !p.mentioned[resource] {
			put(&p.mentioned, resource, true)
			p.resources = append(p.resources, resource)
		}
		p.Text("dense_resource<")
		p.KeywordOrString(a.Resource().Name)
		p.Text(">")
	case most > 0 && a.Type().NumElements() > most && !a.IsSplat():
		p.Text("dense_resource<__elided__>")
	case a.Kind() == ir.SparseAttr:
		p.Text("sparse<")
		if indices, values := a.Elems()[0], a.Elems()[1]; indices.Type().NumElements() > 0 {
			p.dense(indices, false)
			p.Text(", ")
			p.dense(values, true)
		}
		p.Text(">")
	default:
		p.Text("dense<")
		p.dense(a, true)
		p.Text(">")
	}
}

func (p *Printer) dense(a *ir.Attr, allowHex bool) {
	switch count := a.Type().NumElements(); {
	case a.IsSplat():
		p.element(a, 0)
	case count == 0:
	case count > hexOver && allowHex && a.Kind() == ir.DenseAttr:
		p.Text(`"0x`)
		if isBit(a.Type().Elem()) {
			p.hex(packBits(a.Raw()))
		} else {
			p.hex(a.Raw())
		}
		p.Text(`"`)
	default:
		p.nested(a, int(count))
	}
}

func packBits(bits string) string {
	packed := make([]byte, (len(bits)+7)/8)
	for i := range len(bits) {
		packed[i/8] |= bits[i] << (i % 8)
	}
	return string(packed)
}

// nested writes all the elements, in brackets for each dimension.
func (p *Printer) nested(a *ir.Attr, count int) {
	shape := a.Type().Shape()
	// brackets writes one for each list that starts or ends at element i.
	brackets := func(bracket string, i int) {
		for d := len(shape) - 1; d >= 0 && i%int(shape[d]) == 0; d-- {
			p.Text(bracket)
			i /= int(shape[d])
		}
	}
	for i := range count {
		if i > 0 {
			p.Text(", ")
		}
		brackets("[", i)
		p.element(a, i)
		brackets("]", i+1)
	}
}

func (p *Printer) element(a *ir.Attr, i int) {
	switch elem := a.Type().Elem(); {
	case a.Kind() == ir.DenseStringsAttr:
		p.Quoted(a.At(i).Text())
	case elem.IsComplex():
		p.Text("(")
		p.denseNumber(elem.Part(), a, 2*i)
		p.Text(",")
		p.denseNumber(elem.Part(), a, 2*i+1)
		p.Text(")")
	default:
		p.denseNumber(elem, a, i)
	}
}

func (p *Printer) denseNumber(t *ir.Type, a *ir.Attr, i int) {
	if isBit(t) {
		t = ir.I1
	}
	p.number(t, a.BitsAt(i))
}
