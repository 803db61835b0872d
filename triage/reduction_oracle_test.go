//go:build oracle

package triage_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mlirplay/triage"
)

// BenchmarkBesideMlirReduce times both commands on the same programs, and reports
// the ops that each leaves. mlir-reduce's script asks mlirplay whether the fault is still there.
func BenchmarkBesideMlirReduce(b *testing.B) {
	dir := b.TempDir()
	command, script, input := filepath.Join(dir, "mlirplay"), filepath.Join(dir, "interesting"), filepath.Join(dir, "input.mlir")
	if out, err := exec.Command("go", "build", "-o", command, "mlirplay/cmd/mlirplay").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			b.Fatal(err)
		}
	}
	write(script, "#!/bin/sh\n! "+command+` run "$1" 2>&1 | grep -q 'division by zero'`+"\n")
	live := withOneFault(1, 500, dividesByZero)
	dead := live[:strings.LastIndex(live, "return")] + "return %v0 : i32\n}\n"
	for _, c := range [][2]string{{"all ops used", live}, {"no op used", dead}} {
		write(input, c[1])
		for _, args := range [][]string{{command, "reduce", input}, {"mlir-reduce-22", input, "--reduction-tree=traversal-mode=0 test=" + script}} {
			b.Run(fmt.Sprint(filepath.Base(args[0]), "/", c[0]), func(b *testing.B) {
				var out []byte
				for b.Loop() {
					var err error
					if out, err = exec.Command(args[0], args[1:]...).Output(); err != nil {
						b.Fatal(err)
					}
				}
				left := engine.Triage(triage.Input{IR: string(out)}, triage.Options{})
				if left.Verdict != triage.Undefined {
					b.Fatal(left.Summary)
				}
				b.ReportMetric(float64(left.Stages[0].Ops), "ops-left")
			})
		}
	}
}
