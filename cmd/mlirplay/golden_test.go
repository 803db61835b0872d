package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A golden file, testdata/AREA/NAME.txtar, is a comment followed by cases:
//
//	-- $ opt --cse | run -e main --
//	standard input; if empty, that of the case before
//	-- stdout --
//	-- stderr, exit 1 --
//
// Write only the "$" sections: UPDATE=1 go test writes the others. A command
// may end in "# differs: why", if it prints something else than MLIR does on purpose.

type goldenCase struct {
	command, remark string
	stdin           string
	// sections are the command's own, and the expectations after it.
	sections []txtar.File
}

// eachGolden runs a subtest named AREA/NAME for each golden file.
func eachGolden(t *testing.T, test func(t *testing.T, path string, archive *txtar.Archive, cases []goldenCase)) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, archive, casesOf(t, archive))
		})
	}
}

func casesOf(t *testing.T, archive *txtar.Archive) (cases []goldenCase) {
	stdin := ""
	for _, section := range archive.Files {
		if line, ok := strings.CutPrefix(section.Name, "$ "); ok {
			if len(section.Data) > 0 {
				stdin = string(section.Data)
			}
			command, remark, _ := strings.Cut(line, " # ")
			cases = append(cases, goldenCase{command: command, remark: remark, stdin: stdin})
		} else if len(cases) == 0 {
			t.Fatalf("the section %q comes before any command", section.Name)
		}
		last := &cases[len(cases)-1]
		last.sections = append(last.sections, section)
	}
	return cases
}

var (
	shellWord = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+`)
	quoted    = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

// stages returns the arguments of each command in the case's pipe.
func (c goldenCase) stages() (stages [][]string) {
	for stage := range strings.SplitSeq(c.command, " | ") {
		words := shellWord.FindAllString(stage, -1)
		for i, word := range words {
			words[i] = quoted.ReplaceAllString(word, "$1$2")
		}
		stages = append(stages, words)
	}
	return stages
}

func invoke(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	code = dispatch(&console{strings.NewReader(stdin), &out, &errs}, args)
	return out.String(), errs.String(), code
}

// run stops at the first command of the pipe that fails.
func (c goldenCase) run() (stdout, stderr string, code int) {
	stdout = c.stdin
	for _, args := range c.stages() {
		var more string
		stdout, more, code = invoke(stdout, args...)
		if stderr += more; code != 0 {
			break
		}
	}
	return stdout, stderr, code
}

// outcome returns the sections that the case should have.
func (c goldenCase) outcome() []txtar.File {
	stdout, stderr, code := c.run()
	sections := []txtar.File{c.sections[0]}
	if stdout != "" {
		sections = append(sections, txtar.File{Name: "stdout", Data: []byte(stdout)})
	}
	if code != 0 {
		sections = append(sections, txtar.File{Name: fmt.Sprint("stderr, exit ", code), Data: []byte(stderr)})
	} else if stderr != "" {
		sections = append(sections, txtar.File{Name: "stderr", Data: []byte(stderr)})
	}
	return sections
}

func TestGolden(t *testing.T) {
	eachGolden(t, func(t *testing.T, path string, archive *txtar.Archive, cases []goldenCase) {
		text := func(sections []txtar.File) string { return string(txtar.Format(&txtar.Archive{Files: sections[1:]})) }
		update := os.Getenv("UPDATE") != ""
		archive.Files = nil
		for i, c := range cases {
			got := c.outcome()
			archive.Files = append(archive.Files, got...)
			if !update && text(got) != text(c.sections) {
				t.Errorf("case %d, %s: %s", i+1, c.command, firstDifference(text(got), text(c.sections)))
			}
		}
		if update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func firstDifference(got, want string) string {
	const shown = 8
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	line := 0
	for line < min(len(gotLines), len(wantLines)) && gotLines[line] == wantLines[line] {
		line++
	}
	excerpt := func(lines []string) string { return strings.Join(lines[line:min(len(lines), line+shown)], "") }
	return fmt.Sprintf("from line %d\ngot:\n%s\nwant:\n%s", line+1, excerpt(gotLines), excerpt(wantLines))
}
