package report

import (
	"slices"
	"strings"
	"testing"

	"mlirplay/core/diag"
)

const program = `func.func @f(%a: tensor<2xi32>) -> tensor<2xi32> {
  return %a : tensor<2xi32>
}
`

// spell writes a report, in which PROGRAM stands for program and ´ for a backtick.
func spell(text string) string {
	return strings.NewReplacer("PROGRAM\n", program, "´", "`").Replace(text)
}

func read(t *testing.T, text string) *Report {
	t.Helper()
	r, err := Read(spell(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var programForms = map[string]string{
	"bare":                  "PROGRAM\n",
	"fenced":                "It crashes:\n´´´mlir\nPROGRAM\n´´´\nThanks.",
	"wrong language":        "´´´ cpp\nPROGRAM\n´´´",
	"tildes":                "~~~\nPROGRAM\n~~~",
	"on the fence's line":   "See ´´´" + strings.TrimSpace(program) + "´´´ please",
	"fence never closed":    "Input:\n´´´\nPROGRAM\n",
	"unfenced":              "Hello, see a.mlir below.\nPROGRAM\nThat is all. It crashes (again).",
	"unfenced with a trace": "PROGRAM\n#0 0x0001 llvm::sys::PrintStackTrace()\n#1 0x0002 main",
	"CRLF and BOM":          "\uFEFF" + strings.ReplaceAll("´´´\n"+program+"´´´\n", "\n", "\r\n"),
	"e-mail":                "<table><tr><td>x</td></tr></table>\n<pre>\n´´´\nPROGRAM\n´´´\n</pre>\n<img src=\"http://a.invalid/b\">",
	"escaped HTML":          "<pre><code class=\"x\">" + strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(program) + "</code></pre>",
	"Unicode spaces":        strings.NewReplacer("  ", "\u00a0\u2003", "@f", "@f\u200b").Replace(program),
	"colour codes":          "\x1b[1;31m" + strings.Replace(program, " ", "\x1b[0m ", 1),
	"in backticks":          "With ´" + strings.TrimSpace(program) + "´ it dies.",
	"quoted reply":          "You wrote:\n> " + strings.ReplaceAll(strings.TrimSpace(program), "\n", "\n> "),
	"heredoc":               "mlir-opt -cse <<'EOF'\nPROGRAM\nEOF",
	"echo":                  "$ echo '" + strings.TrimSpace(program) + "' | mlir-opt -cse",
	"after its output":      "Output:\n´´´\nmodule {\n}\n´´´\nInput:\n´´´\nPROGRAM\n´´´",
	"before its output":     "´´´\nPROGRAM\n´´´\nbecomes\n´´´\nmodule {\n}\n´´´",
	"named by the command":  "a.mlir:\n´´´\nmodule {\n}\n´´´\nb.mlir:\n´´´\nPROGRAM\n´´´\n´mlir-opt dir/b.mlir -cse´",
	"after a diagnostic":    "a.mlir:1:1: error: bad\nfunc.func private @g()\n^\nfor\n´´´\nPROGRAM\n´´´",
}

func TestFindsTheProgram(t *testing.T) {
	for name, text := range programForms {
		t.Run(name, func(t *testing.T) {
			if r := read(t, text); len(r.Programs) == 0 || r.Programs[0].Text != program {
				t.Errorf("got %+v", r.Programs)
			}
		})
	}
}

var commandForms = []struct{ name, text, want string }{
	{"fenced", "´´´\nmlir-opt a.mlir -cse\n´´´", "mlir-opt -cse"},
	{"in prose", "Run ´mlir-opt --cse a.mlir´ and --wait.", "mlir-opt --cse"},
	{"in prose, unmarked", "When mlir-opt runs with --cse, it dies.", "mlir-opt --cse"},
	{"over lines in backticks", "´mlir-opt a.mlir\n--cse\n--inline´", "mlir-opt --cse --inline"},
	{"directory and version", "/a/b/mlir-opt-19 -o out.mlir --cse a.mlir", "mlir-opt --cse"},
	{"Windows", `PS C:\> C:\llvm\bin\mlir-opt.exe --cse a.mlir`, "mlir-opt --cse"},
	{"prompt", "me@box:~/w$ timeout 10 ./mlir-opt a.mlir --cse 2>&1 | head -n 3", "mlir-opt --cse"},
	{"arrow", "➜  build git:(main) ✗ bin/mlir-opt a.mlir --cse", "mlir-opt --cse"},
	{"continuations", "mlir-opt a.mlir \\\n  --cse \\\n  --inline", "mlir-opt --cse --inline"},
	{"pipe", "mlir-opt a.mlir -cse |\n mlir-opt -inline | timeout 5 mlir-runner -e go --shared-libs=a.so", "mlir-opt -cse | mlir-opt -inline | mlir-runner -e go"},
	{"old runner", "mlir-opt a.mlir -cse | mlir-cpu-runner", "mlir-opt -cse | mlir-cpu-runner -e main"},
	{"through files", "mlir-opt a.mlir -cse -o b.mlir\nmlir-opt -inline b.mlir > c.mlir && mlir-runner -e=go c.mlir", "mlir-opt -cse | mlir-opt -inline | mlir-runner -e go"},
	{"variables", "OPT=/b/mlir-opt\nPASSES=\"-cse -inline\"\n$OPT a.mlir ${PASSES}", "mlir-opt -cse -inline"},
	{"unknown variable", "$BUILD/bin/mlir-opt $FILE -cse", "mlir-opt -cse"},
	{"placeholder", `mlir-opt a.mlir -x="format=%fmt"`, "mlir-opt -x=format=%fmt"},
	{"separate value", `mlir-opt --pass-pipeline "builtin.module(cse, inline)" a.mlir`, "mlir-opt --pass-pipeline='builtin.module(cse, inline)'"},
	{"pipeline over lines", "mlir-opt --pass-pipeline='builtin.module(\ncse,\ninline)' a.mlir", "mlir-opt --pass-pipeline='builtin.module( cse, inline)'"},
	{"bare parentheses", "mlir-opt --pass-pipeline=builtin.module(cse, inline) a.mlir", "mlir-opt --pass-pipeline='builtin.module(cse, inline)'"},
	{"open quote", "mlir-opt --pass-pipeline=\"builtin.module(cse, inline) a.mlir\nThen it dies.", "mlir-opt --pass-pipeline='builtin.module(cse, inline)'"},
	{"smart quotes and dashes", "mlir-opt\u00a0–x=“a=1 b=2” a.mlir", "mlir-opt --x='a=1 b=2'"},
	{"only flags", "It happens with ´--cse --inline´ on this.", "mlir-opt --cse --inline"},
	{"only a trace", "0.\tProgram arguments: /b/mlir-opt a.mlir -x=a=1 b=2 -cse\n #0 0x1 (/b/mlir-opt+0x1)", "mlir-opt -x='a=1 b=2' -cse"},
	{"stated beats trace", "0. Program arguments: mlir-opt -a -b -c\n\n´mlir-opt a.mlir -cse´", "mlir-opt -cse"},
	{"logging flags", "mlir-opt --split-input-file --mlir-print-ir-after-all --debug-only x -cse a.mlir", "mlir-opt -cse"},
	{"RUN lines", "// RUN: mlir-opt %s -cse \\\n// RUN:   -inline | FileCheck %s --check-prefix=A\nPROGRAM\n", "mlir-opt -cse -inline"},
	{"heredoc", "mlir-opt -cse <<EOF\nPROGRAM\nEOF", "mlir-opt -cse"},
	{"echo", "echo 'module {}' | mlir-opt -cse", "mlir-opt -cse"},
	{"reproducer", "PROGRAM\n{-#\n external_resources: {\n  mlir_reproducer: {\n   pipeline: \"builtin.module(cse)\",\n   verify_each: true\n  }\n }\n#-}", "mlir-opt --pass-pipeline='builtin.module(cse)'"},
	{"commented out", "mlir-opt \\\n --cse \\\n # --sccp \\\n --inline a.mlir", "mlir-opt --cse --inline"},
	{"only a pipeline", "´´´\nbuiltin.module(\n cse)\n´´´", "mlir-opt --pass-pipeline='builtin.module( cse)'"},
	{"runner apart", "´mlir-opt a.mlir -cse´, then ´mlir-runner -e go out.mlir´", "mlir-opt -cse | mlir-runner -e go"},
	{"no passes", "´mlir-opt a.mlir´", "mlir-opt"},
}

func TestFindsTheCommand(t *testing.T) {
	for _, form := range commandForms {
		t.Run(form.name, func(t *testing.T) {
			r := read(t, form.text)
			if len(r.Commands) == 0 || r.Commands[0].String() != form.want {
				t.Fatalf("got %+v, want %s", r.Commands, form.want)
			}
			if again := ParseCommand(form.want); again.String() != form.want {
				t.Errorf("read back as %s", again.String())
			}
		})
	}
}

func TestOffersEachCommandOnce(t *testing.T) {
	r := read(t, "-cse breaks it\n\nGood: ´mlir-opt a.mlir -inline´\nBad: ´mlir-opt a.mlir -inline -cse´\n"+
		"0. Program arguments: mlir-opt a.mlir --inline --cse\nmlir-opt --version\nThe mlir-runner is fine.")
	var got []string
	for _, c := range r.Commands {
		got = append(got, c.String())
	}
	if want := []string{"mlir-opt -inline -cse", "mlir-opt -inline"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTypedCommands(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "",
		"--cse\n--inline":             "mlir-opt --cse --inline",
		"cse, inline":                 "mlir-opt --cse --inline",
		"builtin.module(cse, inline)": "mlir-opt --pass-pipeline='builtin.module(cse, inline)'",
		"-cse | -inline":              "mlir-opt -cse | mlir-opt -inline",
		"$ mlir-opt a.mlir \\\n -cse": "mlir-opt -cse",
	} {
		if c := ParseCommand(text); c.String() != want {
			t.Errorf("%q: got %q, want %q", text, c.String(), want)
		}
	}
}

func TestStringsAndCommentsStayAsTheyAre(t *testing.T) {
	const text = "// ´´´ “so” &lt;\n\"a.b\"() {s = \"\u00a0“&lt;´´´<pre>\"} : () -> ()\n"
	r := read(t, text)
	if !r.OnlyIR || r.Programs[0].Text != spell(text) || len(r.Programs[0].Repairs) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestCleaningIsListed(t *testing.T) {
	got, repairs := Clean("module {\n\u00a0“a.b”() : () -> ()\n}")
	if got != "module {\n \"a.b\"() : () -> ()\n}" || len(repairs) != 2 || repairs[0].Line != 2 ||
		!strings.Contains(repairs[0].Message, "no-break") || !strings.Contains(repairs[1].Message, "quotes") {
		t.Errorf("got %q with %+v", got, repairs)
	}
}

func TestSplitFilesKeepTheirLines(t *testing.T) {
	r := read(t, "\n// first\nPROGRAM\n// -----\n\nPROGRAM\n// -----\n")
	if len(r.Programs) != 2 || r.Programs[0].Text != "\n// first\n"+program || r.Programs[1].Skipped != 6 {
		t.Errorf("got %+v", r.Programs)
	}
}

func TestBrokenIRIsKeptWhole(t *testing.T) {
	for _, text := range []string{"PROGRAM\n}\n", "modul {\nPROGRAM\n}\n", "module {\n  what is this\n", "PROGRAM\nfun.func @g(\n"} {
		if r := read(t, text); !r.OnlyIR || r.Programs[0].Text != spell(text) {
			t.Errorf("%q: got %+v", text, r.Programs)
		}
	}
}

func TestNothingToRun(t *testing.T) {
	const prose = "The arith.addi op (see the attached bug.zip) fails.\nfunc is wrong.\n#1 0x00 main"
	if r := read(t, prose); len(r.Programs) > 0 || !PointsElsewhere(prose) {
		t.Errorf("got %+v", r)
	}
	for text, kind := range map[string]diag.Kind{"ML\xefR\x0d": diag.Unsupported, "\xff\xfem\x00o\x00": diag.Invalid} {
		if _, err := Read(text); err == nil || diag.From(err).Kind != kind {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range programForms {
		f.Add(spell(text))
	}
	for _, form := range commandForms {
		f.Add(spell(form.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		ParseCommand(text)
		if cleaned, _ := Clean(text); strings.Count(cleaned, "\n") != strings.Count(text, "\n") {
			t.Errorf("cleaning changed the number of lines: %q", cleaned)
		}
		if r, err := Read(text); err == nil {
			for _, p := range r.Programs {
				if strings.TrimSpace(p.Text) == "" {
					t.Error("found an empty program")
				}
			}
		}
	})
}
