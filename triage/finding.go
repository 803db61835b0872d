package triage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mlirplay/core/diag"
)

// verdictOf names an error's kind. What invalid input means depends on who refused it.
func verdictOf(err error, ifInvalid Verdict) Verdict {
	if _, crashed := errors.AsType[*Crash](err); crashed {
		return UpstreamCrash
	}
	switch diag.From(err).Kind {
	case diag.Internal:
		return InternalError
	case diag.Unsupported:
		return Unsupported
	case diag.Undefined:
		return Undefined
	case diag.Limit:
		return Limit
	}
	return ifInvalid
}

func (j *job) finding(err error, ifInvalid Verdict, stage int) Finding {
	located := diag.From(err)
	found := Finding{Kind: verdictOf(err, ifInvalid), Remark: j.remark(located.Pos, located.Message), Stage: stage, cause: located}
	if stage > 0 {
		found.Pass = j.Stages[stage].pass.Name
	}
	for _, note := range located.Notes {
		if !strings.HasPrefix(note.Message, "while running the pass") { // the summary says so
			found.Notes = append(found.Notes, j.remark(note.Pos, note.Message))
		}
	}
	return found
}

// remark turns a position in the upgraded IR into a place in the IR as it was given.
func (r *Result) remark(pos diag.Pos, message string) Remark {
	if pos < 0 { // see placeInLog
		return Remark{Message: message, AfterLine: -int(pos)}
	}
	line, column := r.given.LineCol(r.original(pos))
	if line == 0 {
		return Remark{Message: message}
	}
	text := r.given.Line(line)
	return Remark{Message: message, Line: line + r.FirstLine - 1, Column: utf8.RuneCountInString(text[:min(column-1, len(text))]) + 1}
}

func (r *Result) original(pos diag.Pos) diag.Pos {
	if r.upgrade == nil {
		return pos
	}
	return r.upgrade.Original(pos)
}

// add keeps the findings in the order of their verdicts, and then of their finding.
func (j *job) add(found Finding) {
	rank := func(f Finding) int { return slices.Index(verdictOrder, f.Kind) }
	at := len(j.Findings)
	for at > 0 && rank(j.Findings[at-1]) > rank(found) {
		at--
	}
	j.Findings = slices.Insert(j.Findings, at, found)
}

func (j *job) notef(format string, args ...any) {
	j.add(Finding{Kind: Note, Remark: Remark{Message: fmt.Sprintf(format, args...)}})
}
