//go:build oracle

package affine

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// spell writes a bare tree with all its parentheses, so that MLIR builds it step by step.
func spell(e *Expr) string {
	if !e.IsBinary() {
		return e.String()
	}
	return fmt.Sprintf("(%s %s %s)", spell(e.LHS), []string{"+", "*", "mod", "floordiv", "ceildiv"}[e.Kind], spell(e.RHS))
}

// misleadsMLIR reports whether e divides zero, or has two operations on the
// same two variables, which MLIR takes for one.
func misleadsMLIR(e *Expr) (found bool) {
	e.Walk(func(a *Expr) {
		e.Walk(func(b *Expr) {
			found = found || a.IsBinary() && (a.LHS.IsConst(0) ||
				b.IsBinary() && a.Kind != b.Kind && a.RHS.Kind == KindSymbol && a.LHS.Equal(b.LHS) && a.RHS.Equal(b.RHS))
		})
	})
	return found
}

func TestOracle(t *testing.T) {
	for _, c := range []struct {
		pass string
		semi bool
	}{{"--cse", true}, {"--affine-simplify-structures", false}, {"--affine-simplify-structures", true}} {
		r := rand.New(rand.NewPCG(3, 4))
		var input strings.Builder
		var exprs []*Expr
		for range 3000 {
			built, bare := randomExpr(r, 3, c.semi)
			exprs = append(exprs, built)
			fmt.Fprintf(&input, "\"a.b\"() {m = affine_map<(d0, d1, d2)[s0, s1] -> (%s)>} : () -> ()\n", spell(bare))
		}
		oracle := exec.Command("mlir-opt-22", "--allow-unregistered-dialect", "--mlir-print-local-scope", c.pass)
		oracle.Stdin = strings.NewReader("func.func @f() {\n" + input.String() + "return\n}")
		output, err := oracle.Output()
		results := regexp.MustCompile(`\] -> \((.*)\)>`).FindAllStringSubmatch(string(output), -1)
		if err != nil || len(results) != len(exprs) {
			t.Fatalf("mlir-opt gives %d maps: %v", len(results), err)
		}
		for i, e := range exprs {
			got := e
			if c.pass != "--cse" {
				got = e.Simplify(3, 2)
			}
			if got.String() != results[i][1] && !misleadsMLIR(e) {
				t.Errorf("%s: %v gives %v, but MLIR has %s", c.pass, e, got, results[i][1])
			}
		}
	}
}
