package upgrade

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"mlirplay/core/diag"
)

// sample is a file of testdata. Its first line says how far an old mlir-opt can
// vouch for it: "run 19", "read 16" or "older". UPDATE=1 rewrites new.mlir.
type sample struct {
	path    string
	archive *txtar.Archive
}

func (s sample) old() string { return string(s.archive.Files[0].Data) }
func (s sample) new() string { return string(s.archive.Files[1].Data) }

func samples(t testing.TB) []sample {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	var all []sample
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, sample{path, archive})
	}
	return all
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(filepath.Base(s.path), func(t *testing.T) {
			got := IR(s.old())
			if os.Getenv("UPDATE") != "" {
				s.archive.Files[1].Data = []byte(got.Text)
				if err := os.WriteFile(s.path, txtar.Format(s.archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got.Text != s.new() {
				t.Errorf("got:\n%s", got.Text)
			}
			if strings.Count(got.Text, "\n") != strings.Count(s.old(), "\n") {
				t.Error("the number of lines changed")
			}
			if again := IR(got.Text); again.Text != got.Text || len(again.Repairs) > 0 {
				t.Errorf("today's forms were changed: %+v", again.Repairs)
			}
		})
	}
}

func TestRepairsAndPositions(t *testing.T) {
	const old = "// one\n%0 = tosa.div %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i32> here\n  %1 = vector.splat %x : vector<2xf32>"
	got := IR(old)
	if len(got.Repairs) != 2 || got.Repairs[0].Line != 2 || got.Repairs[0].Before != "tosa.div" || got.Repairs[0].After != "tosa.intdiv" || got.Repairs[1].Line != 3 {
		t.Errorf("got %+v", got.Repairs)
	}
	for now, then := range map[string]string{"one": "one", "here": "here", "intdiv": "tosa.div", "f32 to": "vector.splat"} {
		if pos := got.Original(diag.At(strings.Index(got.Text, now))); pos.Offset() != strings.Index(old, then) {
			t.Errorf("%q maps to %q", now, old[pos.Offset():])
		}
	}
}

// passSamples are flags parted by spaces, and commands by " | ". A '~' is a space within a flag.
var passSamples = []struct{ old, new string }{
	{"-cse --convert-memref-to-llvm", "-cse --finalize-memref-to-llvm"},
	{"-linalg-bufferize -tensor-bufferize -cse -func-bufferize", "--one-shot-bufferize=bufferize-function-boundaries -cse --one-shot-bufferize=bufferize-function-boundaries"},
	{"--pass-pipeline=builtin.module(func.func(cse,scf-bufferize,cse))", "--pass-pipeline=builtin.module(func.func(cse),one-shot-bufferize{bufferize-function-boundaries},func.func(cse))"},
	{"--buffer-deallocation --convert-linalg-to-llvm", "--buffer-deallocation-pipeline --convert-linalg-to-loops"},
	{"--arith-int-narrowing=int-bitwidths-supported=32", "--arith-int-range-narrowing=int-bitwidths-supported=32"},
	{"--math-legalize-to-f32 --linalg-named-op-conversion", "--math-extend-to-supported-types --simplify-depthwise-conv"},
	{"--affine-loop-fusion=fusion-maximal~fusion-compute-tolerance=0.1", "--affine-loop-fusion=maximal~compute-tolerance=0.1"},
	{"--affine-loop-unroll=unroll-full", "--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=-1}))"},
	{"--one-shot-bufferize=allow-return-allocs~create-deallocs=0", "--one-shot-bufferize"},
	{"--convert-func-to-llvm=use-opaque-pointers=1", "--convert-func-to-llvm"},
	{"--canonicalize=region-simplify=false", "--canonicalize=region-simplify=disabled"},
	{"--tosa-validate=profile=bi~strict-op-spec-alignment", "--tosa-attach-target=profiles=pro_int --tosa-validate=strict-op-spec-alignment"},
	{"--pass-pipeline=func.func(cse),inline", "--pass-pipeline=builtin.module(func.func(cse),inline)"},
	{"-cse --tosa-to-linalg -inline", "-cse | --pass-pipeline=builtin.module(func.func(tosa-to-linalg)) | -inline"},
	{"--print-ir-after-all", "--mlir-print-ir-after-all"},
}

func splitOpts(text string) [][]string {
	var opts [][]string
	for command := range strings.SplitSeq(text, " | ") {
		flags := strings.Fields(command)
		for i := range flags {
			flags[i] = strings.ReplaceAll(flags[i], "~", " ")
		}
		opts = append(opts, flags)
	}
	return opts
}

func sameOpts(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }

func TestPasses(t *testing.T) {
	for _, s := range passSamples {
		got, repairs := Passes(splitOpts(s.old))
		if !sameOpts(got, splitOpts(s.new)) || len(repairs) == 0 {
			t.Errorf("%s: got %q with %d repairs", s.old, got, len(repairs))
		}
		if again, repairs := Passes(got); !sameOpts(again, got) || len(repairs) > 0 {
			t.Errorf("%s: today's flags became %q", s.new, again)
		}
	}
}

func TestCompleteAddsOnlyWhatIsNeeded(t *testing.T) {
	got, repairs := Complete(splitOpts("-convert-func-to-llvm -cse"), func(dialect string) bool { return dialect != "arith" })
	if !sameOpts(got, splitOpts("--convert-func-to-llvm --convert-cf-to-llvm -cse")) || len(repairs) != 1 {
		t.Errorf("got %q with %+v", got, repairs)
	}
}

func FuzzIR(f *testing.F) {
	for _, s := range samples(f) {
		for line := range strings.Lines(s.old()) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		Passes([][]string{{"--pass-pipeline=" + text, text}})
		if got := IR(text); strings.Count(got.Text, "\n") != strings.Count(text, "\n") {
			t.Errorf("the number of lines changed:\n%s", got.Text)
		}
	})
}
