package upstream

import (
	"slices"
	"strings"
	"testing"
)

const help = `OPTIONS:
  --load-pass-plugin=<string>  - loads
  Compiler passes to run
    Passes:
      --cse                    -   a pass
      --inline                 -   another
        --default-pipeline=<string> - an option
      --snapshot               -   writes
    Pass Pipelines:
      --lower                  -   a pipeline
  --stats                      - after the list
`

func TestFlagsAreRebuiltOrRefused(t *testing.T) {
	tool := &Tool{passes: passesIn(help)}
	for flags, want := range map[string]string{
		"-cse;--inline=max-iterations=2 x;---lower":              "--cse;--inline=max-iterations=2 x;--lower",
		"-p= builtin.module( func.func(cse,inline{a=1}), lower)": "--pass-pipeline=builtin.module(func.func(cse),func.func(inline{a=1}),lower)",
		"--inline=profiles=a":                                    "--inline=profiles=a",

		"--load-pass-plugin=x.so": "", "--stats": "", "--default-pipeline=cse": "", "@flags": "", "other.mlir": "",
		"--snapshot=filename=x": "", "--snapshot=tag=a l =x": "", "--snapshot=transform-library-paths=x": "", "--lower=ptxas-cmd-options=-o": "",
		"--inline=default-pipeline=snapshot{filename=x}": "", "-p=builtin.module(inline{p={snapshot{toolkit=/x}}})": "",
		"-p=builtin.module(a b(cse))": "", "-p=builtin.module(cse": "", "-p=builtin.module(cse);--cse": "",
	} {
		steps, err := tool.parse(strings.Split(flags, ";"))
		if got := strings.Join(arguments(steps), ";"); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", flags, got, err)
		}
	}
}

func TestCrashesAreNamedWithoutAddresses(t *testing.T) {
	const frames = `Stack dump:
0.	Program arguments: mlir-opt
 #0 0x00007f827ecb8786 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/b/mlir-opt+0x4eb8786)
 #1 0x00007f8279c5a050 (/lib/libc.so.6+0x3c050)
 #2 0x000055bc3de5b8e6 (anonymous namespace)::Fold::run(mlir::Operation*) const /src/Fold.cpp:12:3
3  libMLIR.so 0x00007ff17c79222b
4  libMLIR.so 0x00007ff17c79222c mlir::PassManager::run(mlir::Operation*) + 731
`
	got := crashIn(frames, "SIGSEGV")
	if got.Message != "SIGSEGV in Fold::run" || !slices.Equal(got.Trace, []string{"Fold::run", "(no symbol)", "mlir::PassManager::run"}) {
		t.Errorf("got %+v", got)
	}
	if got := crashIn("mlir-opt: a.cpp:1: f(): Assertion `x' failed.\n"+frames, "SIGABRT"); got.Message != "SIGABRT: Assertion `x' failed" {
		t.Errorf("got %+v", got)
	}
}
