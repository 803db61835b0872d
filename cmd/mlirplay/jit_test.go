//go:build !wasm

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"mlirplay/core/ir"
)

var compiled = flag.Int("compiled", 200, "how many generated programs to run in the JIT")

// checkJIT compares the JIT with the interpreter.
func checkJIT(program string) error {
	want, _, _ := invoke(program, "run")
	got, complaint, code := invoke(program, "run", "--engine=jit")
	if code != 0 || !sameButForRounding(got, want) {
		return fmt.Errorf("exit code %d: %s%s", code, complaint, firstDifference(got, want))
	}
	return nil
}

func TestJITOnGeneratedPrograms(t *testing.T) {
	recipes := append(tosaRecipes(), linalgRecipes()...)
	for seed := range *compiled {
		var program string
		switch seed % 5 {
		case 0:
			program = controlProgram(seed)
		case 1:
			program = withMain(generate((*generator).contraction, seed))
		default:
			program = withMain(generate(recipes[rand.New(rand.NewPCG(uint64(seed), 3)).IntN(len(recipes))], seed))
		}
		if err := checkJIT(program); err != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, program)
		}
	}
}

// TestJITOnGoldenPrograms replays those that run to their end. The JIT may refuse one, but not get it wrong.
func TestJITOnGoldenPrograms(t *testing.T) {
	eachGolden(t, func(t *testing.T, _ string, _ *txtar.Archive, cases []goldenCase) {
		for i, c := range cases {
			if c.command != "run" || c.remark != "" {
				continue
			}
			if _, _, code := c.run(); code != 0 {
				continue
			}
			if err := checkJIT(c.stdin); err != nil && !strings.HasPrefix(err.Error(), "exit code 3") {
				t.Errorf("case %d: %v", i+1, err)
			}
		}
	})
}

// contraction writes one that is large enough to be tiled, with its dimensions in any order.
func (g *generator) contraction() {
	size := map[string]int64{"b": g.between(1, 2), "m": g.between(1, 11), "n": g.between(1, 19), "k": g.between(1, 5)}
	elem := pickOne(g, ir.F32, ir.F32, ir.I32, ir.F64, ir.I16)
	var maps []string
	var operands []operand
	var shape []int64
	for _, dims := range [][]string{{"b", "m", "k"}, []string{"k", "n", "b"}[:2+g.IntN(2)], {"b", "m", "n"}} {
		if g.IntN(2) == 0 {
			g.Shuffle(len(dims), func(i, j int) { dims[i], dims[j] = dims[j], dims[i] })
		}
		shape = ir.Each(dims, func(dim string) int64 { return size[dim] })
		maps, operands = append(maps, "affine_map<(b, m, n, k) -> ("+strings.Join(dims, ", ")+")>"), append(operands, g.small(shape, elem))
	}
	sums := operands[2]
	g.print(g.define(sums.typ, "linalg.contract indexing_maps = [%s] ins(%s : %s) outs(%s : %s) -> %[5]s",
		strings.Join(maps, ", "), names(operands[:2]), typesOf(operands[:2]), sums.name, sums.typ), shape, elem)
}
