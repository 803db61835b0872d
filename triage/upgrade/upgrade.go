// Package upgrade rewrites the forms that older versions of MLIR accepted, in
// IR and in pass pipelines, to what MLIR 22 wants.
//
// It works on tokens, apart from the parser, which so stays as strict as MLIR
// 22. Every line keeps its number: an op that a rule adds goes on the line of
// the op that needs it. No rule matches a form that MLIR 22 accepts.
package upgrade

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/triage/repair"
)

// Upgraded is IR in today's forms.
type Upgraded struct {
	Text string
	// Repairs is in the order of lines, and empty if nothing changed.
	Repairs []repair.Repair

	rounds [][]edit
}

// edit replaces the bytes from start to end, which then lie from newStart on.
type edit struct {
	start, end, newStart int
	text                 string
}

// IR upgrades a text. What no rule knows is left for the parser to refuse.
func IR(text string) *Upgraded {
	u := &Upgraded{Text: text}
	r := newRound(u)
	// Each round sees what the one before it wrote, so rules need not nest.
	for _, visit := range [...]func(*round, int){renameOp, rewriteOp, mergeReductions, rewriteType} {
		for i := range r.tokens {
			if r.tokens[i].start >= r.edited && r.tokens[i].kind <= stringToken {
				visit(r, i)
			}
		}
		if len(r.edits) > 0 {
			u.apply(r.edits)
			r = newRound(u)
		}
	}
	slices.SortStableFunc(u.Repairs, func(a, b repair.Repair) int { return a.Line - b.Line })
	return u
}

func (u *Upgraded) apply(edits []edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	var made []edit
	from := 0
	for _, e := range edits {
		if e.start < from {
			continue
		}
		out.WriteString(u.Text[from:e.start])
		e.newStart = out.Len()
		out.WriteString(e.text)
		made, from = append(made, e), e.end
	}
	out.WriteString(u.Text[from:])
	u.Text, u.rounds = out.String(), append(u.rounds, made)
}

// Original maps a position in Text to the text that was upgraded. A position
// within a change maps to the start of what that replaced.
func (u *Upgraded) Original(pos diag.Pos) diag.Pos {
	if pos == 0 {
		return 0
	}
	offset := pos.Offset()
	for _, edits := range slices.Backward(u.rounds) {
		after := sort.Search(len(edits), func(i int) bool { return edits[i].newStart > offset })
		if after == 0 {
			continue
		}
		e := edits[after-1]
		if past := offset - e.newStart - len(e.text); past >= 0 {
			offset = e.end + past
		} else {
			offset = e.start
		}
	}
	return diag.At(offset)
}

// round is one walk over the tokens, which collects edits.
type round struct {
	*stream
	result *Upgraded
	source *diag.Source
	edits  []edit
	// edited is where the last edit ends.
	edited int32
	// defined maps a value's name to the token of the op that last defined it.
	defined map[string]int
	// aliases maps the name of a type alias to its type, once one is asked for.
	aliases map[string]string
	// stem starts the names of new values, and no name in the text.
	stem  string
	named int
}

func newRound(u *Upgraded) *round {
	return &round{stream: tokenize(u.Text), result: u, source: diag.NewSource("", u.Text), defined: map[string]int{}}
}

// fresh returns a name for a new value.
func (r *round) fresh(role string) string {
	if r.stem == "" {
		for r.stem = "%up"; strings.Contains(r.text, r.stem); {
			r.stem += r.stem[1:]
		}
	}
	r.named++
	return r.stem + strconv.Itoa(r.named) + "_" + role
}

// replace puts text in place of the tokens from first up to end, on as many lines.
func (r *round) replace(first, end int, text string) {
	start, stop := int(r.tokens[first].start), int(r.tokens[first].start)
	if end > first {
		stop = int(r.tokens[end-1].end)
	}
	missing := strings.Count(r.text[start:stop], "\n") - strings.Count(text, "\n")
	if missing < 0 {
		text, missing = tokenize(text).flat(), strings.Count(r.text[start:stop], "\n")
	}
	r.edits = append(r.edits, edit{start: start, end: stop, text: text + strings.Repeat("\n", missing)})
}

// change is replace, and lists the repair.
func (r *round) change(first, end int, text, message string) {
	r.changeOp(first, end, nil, text, message)
}

// changeOp replaces an op from its name on, and puts more ops before its results.
func (r *round) changeOp(name, end int, added []string, text string, messages ...string) {
	first := name
	if len(added) > 0 {
		first = r.statementStart(name)
	}
	ops := append(added, r.text[r.tokens[first].start:r.tokens[name].start]+text)
	r.replace(first, end, strings.Join(ops, "  "))
	r.edited = r.tokens[end-1].end
	for _, message := range messages {
		r.list(first, message, r.span(first, end), strings.Join(ops, "\n"))
	}
}

func (r *round) list(token int, message, before, after string) {
	line, _ := r.source.LineCol(diag.At(int(r.tokens[token].start)))
	r.result.Repairs = append(r.result.Repairs, repair.Repair{
		Place: repair.InIR, Message: message, Line: line, Before: repair.Excerpt(before), After: repair.Excerpt(after),
	})
}
