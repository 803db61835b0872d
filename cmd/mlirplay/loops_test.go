package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	nestSeeds = flag.Int("nests", 60, "how many random programs TestLoopPassesKeepResults tries")
	firstNest = flag.Int("first-nest", 0, "the seed of the first of those")
)

var loopPipelines = []string{
	"affine-loop-fusion",
	"affine-loop-fusion{maximal}",
	"affine-loop-fusion{mode=producer compute-tolerance=20},affine-scalrep",
	"affine-loop-fusion{mode=sibling maximal}",
	"affine-loop-tile{tile-sizes=2,3 separate},affine-simplify-structures,affine-loop-unroll{unroll-factor=2}",
	"affine-loop-tile{tile-size=2},affine-loop-normalize,affine-loop-fusion{maximal},canonicalize",
	"affine-loop-unroll{unroll-factor=3 unroll-num-reps=2},affine-scalrep",
	"affine-loop-unroll-jam{unroll-jam-factor=2},affine-loop-invariant-code-motion",
	"affine-loop-invariant-code-motion,affine-scalrep",
	"affine-loop-normalize{promote-single-iter},affine-loop-coalescing",
	"affine-parallelize{parallel-reductions},affine-loop-normalize",
	"affine-parallelize{max-nested=1},lower-affine,canonicalize,scf-parallel-loop-fusion,scf-parallel-loop-tiling{parallel-loop-tile-sizes=3}",
	"affine-parallelize,lower-affine,scf-parallel-loop-tiling{parallel-loop-tile-sizes=2 no-min-max-bounds}",
	"affine-super-vectorize{virtual-vector-size=3 vectorize-reductions}",
	"affine-super-vectorize{virtual-vector-size=3,2}",
	"lower-affine,canonicalize,scf-for-loop-range-folding,scf-for-loop-peeling,scf-for-loop-canonicalization",
	"lower-affine,canonicalize,affine-loop-coalescing,scf-for-loop-peeling{peel-front},scf-for-to-while",
}

// nestWriter writes a function of loop nests that pass data through a few buffers.
// Most bounds and subscripts are plain, so that the passes find something to do.
type nestWriter struct {
	*rand.Rand
	text             strings.Builder
	names            int
	buffers, written []string
	// odd is the chance, in percent, of each departure from the plain.
	odd int
}

const nestBuffer = "memref<16x16xi32>"

func (w *nestWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *nestWriter) departs() bool { return w.IntN(100) < w.odd }

func (w *nestWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *nestWriter) define(format string, args ...any) string {
	w.names++
	w.line("%%v%d = %s", w.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.names)
}

func (w *nestWriter) element(buffer string, ivs []string) string {
	subscripts := []string{"0", "0"}
	for i := range subscripts {
		if i < len(ivs) {
			subscripts[i] = ivs[i]
		}
		if x, y := w.pick(ivs...), w.pick(ivs...); w.departs() {
			subscripts[i] = w.pick(x, x, x+" + 1", x+" + 2", x+" * 2", x+" + "+y, x+" floordiv 2", x+" mod 2", "3 - "+x+" mod 4", "6 - "+x, "0", "1")
		}
	}
	return fmt.Sprintf("%s[%s] : %s", buffer, strings.Join(subscripts, ", "), nestBuffer)
}

func (w *nestWriter) mix(x, y string) string {
	return w.define("arith.addi %s, %s : i32", w.define("arith.muli %s, %s : i32", x, w.define("arith.constant 3 : i32")), y)
}

func (w *nestWriter) load(ivs []string) string {
	return w.define("affine.load %s", w.element(w.pick(w.written[max(0, len(w.written)-1-w.IntN(4)):]...), ivs))
}

func (w *nestWriter) statement(ivs []string) {
	value := w.define("arith.constant %d : i32", w.names)
	if w.IntN(2) == 0 {
		value = w.define("arith.index_cast %s : index to i32", w.pick(ivs...))
	}
	for range w.IntN(3) {
		value = w.mix(value, w.load(ivs))
	}
	target := w.pick(w.buffers...)
	switch kind := w.IntN(12); {
	case !w.departs():
	case kind == 0:
		w.line("vector.print %s : i32", value)
	case kind == 1:
		w.line("memref.store %s, %s[%s, %[3]s] : %s", value, target, w.pick(ivs...), nestBuffer)
	case kind == 2:
		w.line("affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%s) {\naffine.store %s, %s\n} else {", w.pick(ivs...), value, w.element(target, ivs))
		w.statement(ivs)
		w.line("}")
	case kind == 4:
		w.load(ivs)
	case kind == 3:
		pair := w.define("affine.vector_load %s, vector<2xi32>", w.element(w.pick(w.written...), ivs))
		w.line("affine.vector_store %s, %s, vector<2xi32>", pair, w.element(target, ivs))
	case kind < 8:
		value = w.reduction(ivs, value)
	}
	w.line("affine.store %s, %s", value, w.element(target, ivs))
	w.written = append(w.written, target)
}

func (w *nestWriter) reduction(ivs []string, start string) string {
	id := w.names + 1
	sum := w.define("affine.for %%r%d = %s iter_args(%%s%[1]d = %[3]s) -> i32 {", id, w.bounds(ivs), start)
	term := w.load(append(ivs[:len(ivs):len(ivs)], fmt.Sprintf("%%r%d", id)))
	w.line("affine.yield %s : i32\n}", w.define("arith.addi %%s%d, %s : i32", id, term))
	return sum
}

func (w *nestWriter) bounds(ivs []string) string {
	if !w.departs() {
		return "0 to 4"
	}
	if len(ivs) > 0 && w.IntN(4) == 0 {
		return fmt.Sprintf(w.pick("0 to affine_map<(d0) -> (d0)>(%s)", "affine_map<(d0) -> (d0)>(%s) to 5"), w.pick(ivs...))
	}
	return w.pick("0", "0", "1", "2") + " to " + w.pick("1", "2", "3", "4", "5", "6", "%n") + w.pick("", "", "", " step 2", " step 3")
}

func (w *nestWriter) nest(ivs []string, depth int) {
	w.names++
	iv := fmt.Sprintf("%%i%d", w.names)
	w.line("affine.for %s = %s {", iv, w.bounds(ivs))
	ivs = append(ivs[:len(ivs):len(ivs)], iv)
	for first := true; first || w.departs(); first = false {
		if depth > 1 && (first || w.IntN(2) == 0) && !w.departs() {
			w.nest(ivs, depth-1)
		} else {
			w.statement(ivs)
		}
	}
	w.line("}")
}

const nestMain = `
func.func @show(%m: BUFFER) {
  %zero = arith.constant 0 : i32
  %prime = arith.constant 1000003 : i32
  %hash = affine.for %i = 0 to 256 iter_args(%h = %zero) -> i32 {
    %x = affine.load %m[%i floordiv 16, %i mod 16] : BUFFER
    %y = arith.muli %h, %prime : i32
    %z = arith.addi %x, %y : i32
    affine.yield %z : i32
  }
  vector.print %hash : i32
  return
}
func.func @fill(%m: BUFFER) {
  affine.for %i = 0 to 256 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %m[%i floordiv 16, %i mod 16] : BUFFER
  }
  return
}
func.func @main() {
  %a = memref.alloca() : BUFFER
  %b = memref.alloca() : BUFFER
  func.call @fill(%a) : (BUFFER) -> ()
  func.call @fill(%b) : (BUFFER) -> ()
  affine.for %n = -1 to 6 step 3 {
    func.call @nests(%a, SECOND, %n) : (BUFFER, BUFFER, index) -> ()
    func.call @show(%a) : (BUFFER) -> ()
    func.call @show(%b) : (BUFFER) -> ()
  }
  return
}`

func randomNests(seed int) string {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), buffers: []string{"%a", "%b"}, written: []string{"%a", "%b"}}
	w.odd = 5 + w.IntN(40)
	w.line("func.func @nests(%%a: %s, %%b: %[1]s, %%n: index) {", nestBuffer)
	for range w.IntN(4) {
		w.buffers = append(w.buffers, w.define("memref.alloca() : %s", nestBuffer))
		if w.departs() {
			w.line("func.call @fill(%s) : (%s) -> ()", w.buffers[len(w.buffers)-1], nestBuffer)
		}
	}
	if w.departs() {
		w.buffers = append(w.buffers, w.define("memref.cast %s : %s to %[2]s", w.pick(w.buffers...), nestBuffer))
	}
	repeats, depth := w.IntN(8) == 0, 1+w.IntN(3)
	if repeats {
		w.line("affine.for %%t = 0 to 2 {")
	}
	for range 2 + w.IntN(3) {
		if w.nest(nil, depth); w.departs() && w.IntN(3) == 0 {
			w.statement([]string{w.define("arith.constant 1 : index")})
		}
	}
	if repeats {
		w.line("}")
	}
	w.line("return\n}")
	second := "%b"
	if w.departs() && w.IntN(3) == 0 {
		second = "%a"
	}
	return w.text.String() + strings.NewReplacer("BUFFER", nestBuffer, "SECOND", second).Replace(nestMain)
}

func TestLoopPassesKeepResults(t *testing.T) {
	t.Parallel()
	defined := 0
	for seed := *firstNest; seed < *firstNest+*nestSeeds; seed++ {
		program := randomNests(seed)
		want, errs, code := invoke(program, "run")
		isDefined := code == 0
		if isDefined {
			defined++
		} else if code != 4 {
			t.Fatalf("seed %d: %s\n%s", seed, errs, program)
		}
		for _, pipeline := range loopPipelines {
			changed, errs, code := invoke(program, "opt", "--pass-pipeline=builtin.module(func.func("+pipeline+"))")
			got := want
			if code == 0 && isDefined {
				got, errs, code = invoke(changed, "run")
			}
			if code != 0 || got != want {
				before, _, _ := invoke(program, "opt")
				before, _, _ = strings.Cut(before, "func.func @show")
				changed, _, _ = strings.Cut(changed, "func.func @show")
				t.Errorf("seed %d, %s: prints %q, not %q\n%s\n%s\n%s", seed, pipeline, got, want, errs, before, changed)
			}
		}
	}
	if defined < *nestSeeds/3 {
		t.Errorf("only %d of %d programs are well defined", defined, *nestSeeds)
	}
}
