// Package report finds the programs and the commands in a bug report, in
// whatever form it was pasted. It judges text by its content, since fences,
// language tags and file names are often wrong. Commands are parsed, and never
// executed.
package report

import (
	"strings"

	"mlirplay/core/diag"
)

// Report is what a text holds.
type Report struct {
	// Programs and Commands are each ordered with the likeliest first.
	Programs []Program
	Commands []Command
	// Log is the part that a flag such as --mlir-print-ir-after-all wrote, or "".
	// Its dumps are not among the programs.
	Log string
	// OnlyIR says that every line belongs to a program.
	OnlyIR bool
	// Fenced says that the text sets blocks apart from prose.
	Fenced bool
}

// Read takes a text apart. It fails only if that is not text at all.
func Read(text string) (*Report, error) {
	if err := CheckText(text); err != nil {
		return nil, err
	}
	lines, fenced := splitLines(text)
	start, end := findLog(lines)
	programs := append(findPrograms(lines[:start]), findPrograms(lines[end:])...)
	commands := findCommands(lines)
	rankCommands(commands)
	commands = withoutRepeats(shareRunner(commands))
	rankPrograms(programs, commands)
	return &Report{
		Programs: programs,
		Commands: commands,
		Log:      logText(lines[start:end]),
		OnlyIR:   onlyIR(lines),
		Fenced:   fenced,
	}, nil
}

// Output returns the program that the report gives as what became of the likeliest, or nil.
func (r *Report) Output() *Program {
	for i := 1; i < len(r.Programs); i++ {
		input, p := &r.Programs[0], &r.Programs[i]
		if p.File() > input.File() && p.isOutput() && !input.isOutput() && p.sharesSymbol(input) {
			return p
		}
	}
	return nil
}

// OtherCommand returns the pipeline that the report compares with the likeliest, or nil.
func (r *Report) OtherCommand() *Command {
	if len(r.Commands) < 2 {
		return nil
	}
	first, second := &r.Commands[0], &r.Commands[1]
	if second.source != stated || second.countFlags() == 0 || first.input != second.input || strings.HasPrefix(first.input, "%") {
		return nil
	}
	return second
}

// CheckText refuses MLIR bytecode and other files that are not UTF-8 text.
func CheckText(text string) error {
	// A browser has already replaced the byte that is not UTF-8.
	if strings.HasPrefix(text, "ML\xefR") || strings.HasPrefix(text, "ML\uFFFDR") {
		return diag.New(diag.Unsupported, 0, "this is MLIR bytecode; `mlir-opt FILE -o out.mlir` turns it into text")
	}
	if strings.Count(text[:min(len(text), 1024)], "\x00") > 1 {
		return diag.Errorf(0, "this is a binary or UTF-16 file; unpack it, or save it as UTF-8 text")
	}
	return nil
}

func onlyIR(lines []line) bool {
	for i := range lines {
		if !lines[i].isIR && !lines[i].isBlank() {
			return false
		}
	}
	return true
}

// PointsElsewhere reports whether a text mentions a link or an attachment,
// where a missing program may be.
func PointsElsewhere(text string) bool {
	return containsAny(strings.ToLower(text), "attach godbolt.org gist.github pastebin /files/ .zip .tar.gz")
}

// MentionsCrash reports whether a text tells of a tool that died.
func MentionsCrash(text string) bool {
	return containsAny(strings.ToLower(text), "crash assertion segfault segmentation aborted")
}

// containsAny reports whether text contains one of the space-separated words.
func containsAny(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// oneOf reports whether word is one of the space-separated words.
func oneOf(word, words string) bool {
	for candidate := range strings.FieldsSeq(words) {
		if word == candidate {
			return true
		}
	}
	return false
}
