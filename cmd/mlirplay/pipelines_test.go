package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mlirplay/passes"
	"mlirplay/passes/all"
)

var (
	tries     = flag.Int("tries", 120, "how many random programs to put through random pipelines")
	firstSeed = flag.Int("seed", 0, "the first of their seeds")
)

// variants are passes with options that change what they do.
var variants = []string{
	"canonicalize", "canonicalize{top-down=false region-simplify=aggressive}", "cse", "inline", "convert-linalg-to-affine-loops",
	"func.func(affine-loop-tile{tile-size=2})", "func.func(affine-loop-unroll{unroll-factor=3})", "affine-loop-fusion{maximal}",
	"func.func(affine-parallelize{parallel-reductions})", "func.func(affine-loop-normalize{promote-single-iter})",
	"scf-for-loop-peeling{peel-front}", "scf-parallel-loop-tiling{parallel-loop-tile-sizes=3}", "convert-vector-to-scf{full-unroll}",
	"one-shot-bufferize{bufferize-function-boundaries copy-before-write}", "symbol-privatize{exclude=main}",
	"buffer-deallocation-pipeline{private-function-dynamic-ownership}",
}

// randomPipeline is the stock lowering with passes of any kind put in between.
func randomPipeline(g *generator) (steps []string) {
	defs := slices.DeleteFunc(slices.Clone(all.Passes), func(def *passes.Def) bool {
		return def.Name == "symbol-privatize" || def.Name == "tosa-attach-target" || strings.Contains(def.Name, "spirv") || strings.Contains(def.Name, "gpu") || strings.Contains(def.Name, "nvvm")
	})
	for i, step := range all.ToLLVM() {
		for range g.IntN(max(2, 6-i)) + g.IntN(2) {
			switch def := pickOne(g, defs...); {
			case g.IntN(3) == 0:
				steps = append(steps, pickOne(g, variants...))
			case strings.Contains(def.Name, "to-llvm") && i < 13:
			case def.Anchor == "" || def.Anchor == "builtin.module":
				steps = append(steps, def.Name)
			default:
				steps = append(steps, "func.func("+def.Name+")")
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// TestRandomPipelines requires every pass to keep what a well-defined program prints. It may refuse the program.
func TestRandomPipelines(t *testing.T) {
	operators := append(tosaRecipes(), linalgRecipes()...)
	for seed := *firstSeed; seed < *firstSeed+*tries; seed++ {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		program := controlProgram(seed)
		if seed%4 == 0 {
			program = withMain(generate(pickOne(g, operators...), seed))
		}
		if err := checkPipeline(program, randomPipeline(g)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func checkPipeline(program string, steps []string) error {
	const unsupported = 3
	want, complaint, code := invoke(program, "run")
	if code != 0 {
		return fmt.Errorf("the program is not well defined: %s\n%s", complaint, program)
	}
	for _, step := range steps {
		// As in MLIR, the custom form of a vector.print of nothing cannot be read back.
		next, complaint, code := invoke(program, "opt", "--mlir-print-op-generic", "--pass-pipeline=builtin.module("+step+")")
		if code == 1 || code == unsupported || next == program {
			continue
		}
		got := want
		if code == 0 {
			got, complaint, code = invoke(next, "run")
		}
		if code != unsupported && (code != 0 || !sameButForRounding(got, want)) {
			program, _, _ = invoke(program, "opt")
			return fmt.Errorf("%s, exit code %d: %s%s\nits input was:\n%s", step, code, complaint, firstDifference(got, want), program)
		}
		program = next
	}
	return nil
}

var printedNumber = regexp.MustCompile(`0x[0-9a-f]+|-?(nan|[0-9.]+(e[-+][0-9]+)?)`)

// sameButForRounding ignores addresses too. Two whole numbers must be equal.
func sameButForRounding(got, want string) bool {
	ours, theirs := printedNumber.FindAllString(got, -1), printedNumber.FindAllString(want, -1)
	if printedNumber.ReplaceAllString(got, "#") != printedNumber.ReplaceAllString(want, "#") {
		return false
	}
	for i, text := range ours {
		x, _ := strconv.ParseFloat(text, 64)
		y, _ := strconv.ParseFloat(theirs[i], 64)
		near := strings.Contains(text+theirs[i], ".") && math.Abs(x-y) <= 2e-5*max(math.Abs(y), 1)
		if x != y && !near && !strings.HasPrefix(text, "0x") && (!strings.HasSuffix(text, "nan") || !strings.HasSuffix(theirs[i], "nan")) {
			return false
		}
	}
	return true
}
