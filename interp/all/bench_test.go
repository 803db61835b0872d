package all

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mlirplay/interp"
)

// BenchmarkRun runs each program in testdata. They take no arguments and print
// one number, so that mlir-runner can be timed on the same files.
func BenchmarkRun(b *testing.B) {
	paths, _ := filepath.Glob("testdata/*.mlir")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".mlir"), func(b *testing.B) {
			text, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			module := parse(b, string(text))
			for b.Loop() {
				run(b, module, interp.Options{})
			}
		})
	}
}
