package triage

import (
	"fmt"
	"math"
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Held is a value as a person is shown it: a text, a table or a heat map. Its size is bounded.
type Held struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Text is a scalar, or the one element of a splat.
	Text string `json:"text,omitempty"`
	// Columns is the width of Cells or Heat, whose last row may be short.
	Columns int      `json:"columns,omitempty"`
	Cells   []string `json:"cells,omitempty"`
	// Rows has the index of the first element in each row of Cells.
	Rows []string `json:"rows,omitempty"`
	// Heat goes from 0 at Least to hottest at Greatest, or is one of the marks below.
	Heat     []int  `json:"heat,omitempty"`
	Least    string `json:"least,omitempty"`
	Greatest string `json:"greatest,omitempty"`
	// Notes say what else there is to know, in a few words each.
	Notes []string `json:"notes,omitempty"`
}

// The marks in a heat map. Of those in one cell, the lowest shows.
const (
	heatPoison = iota - 3
	heatUninitialised
	heatNotFinite
)

const (
	hottest = 100

	tableRows, tableColumns = 16, 12
	heatSide                = 64
	// mostScanned bounds the elements behind a heat map, since a broadcast may have any number.
	mostScanned = 1 << 22
)

// spell is Datum.String, with one word for a taint and with the members of a descriptor.
func spell(d interp.Datum) string {
	switch taint := d.Taint(); {
	case taint != nil && taint.Poison:
		return "poison"
	case taint != nil:
		return "uninit"
	}
	fields, _ := d.Ref.(interp.Fields)
	if len(fields) == 0 || len(fields) > tableColumns || !d.Type.Is(llvm.StructName) && !d.Type.Is(llvm.ArrayName) {
		return d.String()
	}
	parts := make([]string, len(fields))
	for i, field := range fields {
		if d.Type.Is(llvm.ArrayName) {
			parts[i] = spell(interp.Datum{Type: llvm.ArrayElem(d.Type), Value: field})
		} else {
			parts[i] = spell(interp.Datum{Type: llvm.Fields(d.Type)[i], Value: field})
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func element(a *interp.Array, i int64) interp.Datum {
	return interp.Datum{Type: a.Type(), Value: a.At(i)}
}

func heldIn(d interp.Datum) *Held {
	h, a := &Held{Type: d.Type.String()}, d.Array()
	switch {
	case a == nil:
		h.Text = spell(d)
		return h
	case !d.Type.IsStatic():
		h.notef("shape %s", interp.List(a.Shape))
	}
	rows, columns := layOut(a)
	switch {
	case !a.IsReadable():
		h.notef("its memory cannot be read")
	case a.Len() == 0:
		h.notef("no elements")
	case a.Len() == 1:
		h.Text = spell(element(a, 0))
	case rows <= tableRows && columns <= tableColumns:
		h.tabulate(a, columns)
	case a.IsSplat():
		h.Text = spell(element(a, 0))
		h.notef("in every element")
	default:
		h.paint(a, rows, columns)
	}
	return h
}

func (h *Held) notef(format string, args ...any) {
	h.Notes = append(h.Notes, fmt.Sprintf(format, args...))
}

// layOut makes a row of the last dimension that is not 1. One that stands alone is wrapped.
func layOut(a *interp.Array) (rows, columns int64) {
	n := a.Len()
	columns = 1
	for _, size := range a.Shape {
		if size > 1 {
			columns = size
		}
	}
	if columns == n && n > tableColumns {
		columns = max(8, int64(math.Sqrt(float64(n))))
	}
	if n > 8*tableRows && columns < 8 { // such as the channels of an image
		columns *= max(1, int64(math.Sqrt(float64(n)))/columns)
	}
	return ceilDiv(n, columns), columns
}

func ceilDiv(a, b int64) int64 { return (a-1)/b + 1 }

func (h *Held) tabulate(a *interp.Array, columns int64) {
	h.Columns = int(columns)
	for i := range a.Len() {
		if i%columns == 0 {
			h.Rows = append(h.Rows, interp.List(interp.Unravel(i, a.Shape)))
		}
		h.Cells = append(h.Cells, spell(element(a, i)))
	}
}

// magnitude returns a number's value, and NaN for anything else.
func magnitude(d interp.Datum) float64 {
	switch t := d.Type; {
	case t.IsFloat():
		return d.Float64(t)
	case t == ir.I1 || t.IsInt() && t.Sign() == ir.Unsigned:
		return float64(d.Bits)
	case t.Width() > 0:
		return float64(d.Number(t.Width()).Int64())
	}
	return math.NaN()
}

// heatCell sums up a block of elements.
type heatCell struct {
	sum         float64
	count, mark int
}

// paint gives each cell the mean of a block, or the mark of any element in it that has one.
func (h *Held) paint(a *interp.Array, rows, columns int64) {
	n := min(a.Len(), mostScanned)
	if n < a.Len() {
		columns = min(columns, n)
		rows = ceilDiv(n, columns)
		h.notef("only the first %d elements", n)
	}
	high, wide := ceilDiv(rows, heatSide), ceilDiv(columns, heatSide)
	across := ceilDiv(columns, wide)
	cells, marked := make([]heatCell, ceilDiv(rows, high)*across), map[int]int{}
	least, greatest := math.Inf(1), math.Inf(-1)
	for i := range n {
		d, cell := element(a, i), &cells[i/columns/high*across+i%columns/wide]
		value, mark := classify(d)
		if cell.count++; mark != 0 {
			cell.mark = min(cell.mark, mark)
			marked[mark]++
			continue
		}
		if cell.sum += value; value < least {
			least, h.Least = value, spell(d)
		}
		if value > greatest {
			greatest, h.Greatest = value, spell(d)
		}
	}
	h.Columns = int(across)
	for _, cell := range cells {
		if cell.mark == 0 && greatest > least {
			cell.mark = max(0, min(hottest, int((cell.sum/float64(cell.count)-least)/(greatest-least)*hottest)))
		}
		if cell.count > 0 {
			h.Heat = append(h.Heat, cell.mark)
		}
	}
	if high*wide > 1 {
		h.notef("each cell is the mean of %d×%d", high, wide)
	}
	for i, words := range []string{"poison", "uninitialised", "not finite"} {
		if count := marked[heatPoison+i]; count > 0 {
			h.notef("%d %s", count, words)
		}
	}
}

func classify(d interp.Datum) (value float64, mark int) {
	if taint := d.Taint(); taint != nil && taint.Poison {
		return 0, heatPoison
	} else if taint != nil {
		return 0, heatUninitialised
	}
	if value = magnitude(d); math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, heatNotFinite
	}
	return value, 0
}
