//go:build oracle

package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestOracle replays the golden opt cases through mlir-opt-22. Where we succeed
// it must print the same, and what we call invalid it must refuse.
func TestOracle(t *testing.T) {
	notForOracle := func(args []string) bool {
		return args[0] != "opt" || slices.ContainsFunc(args, func(arg string) bool { return asksForHelp(arg) || arg == "--upgrade" })
	}
	eachGolden(t, func(t *testing.T, _ string, _ *txtar.Archive, cases []goldenCase) {
		for i, c := range cases {
			if strings.HasPrefix(c.remark, "differs: ") || slices.ContainsFunc(c.stages(), notForOracle) {
				continue
			}
			got, _, code := c.run()
			if code > 1 {
				continue // MLIR has no such answers, and past a limit it may run for minutes
			}
			want, complaint, err := askOracle(c)
			switch {
			case code == 0 && err != nil:
				t.Errorf("case %d, %s: mlir-opt fails: %v\n%s", i+1, c.command, err, complaint)
			case code == 0 && got != want:
				t.Errorf("case %d, %s: %s", i+1, c.command, firstDifference(got, want))
			case code == 1 && err == nil:
				t.Errorf("case %d, %s: mlir-opt accepts it", i+1, c.command)
			}
		}
	})
}

func askOracle(c goldenCase) (stdout, stderr string, err error) {
	stdout = c.stdin
	for _, args := range c.stages() {
		var out, errs strings.Builder
		oracle := exec.Command("mlir-opt-22", args[1:]...)
		oracle.Stdin, oracle.Stdout, oracle.Stderr = strings.NewReader(stdout), &out, &errs
		if err := oracle.Run(); err != nil {
			return "", errs.String(), err
		}
		stdout = out.String()
	}
	return stdout, "", nil
}
