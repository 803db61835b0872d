package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOptWritesItsOutputOnlyOnSuccess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.mlir")
	for _, c := range []struct {
		before, after string
		code          int
	}{
		{"module{}", "module {\n}\n\n", 0},
		{"module{", "module{", 1},
	} {
		if err := os.WriteFile(path, []byte(c.before), 0o644); err != nil {
			t.Fatal(err)
		}
		stdout, stderr, code := invoke("", "opt", path, "-o", path)
		after, _ := os.ReadFile(path)
		if code != c.code || stdout != "" || string(after) != c.after {
			t.Errorf("%q: exit %d, stdout %q, file %q", c.before, code, stdout, after)
		}
		if code != 0 && !strings.HasPrefix(stderr, path+":1:") {
			t.Errorf("the error does not name the file: %s", stderr)
		}
	}
}

func TestOptNamesAMissingFile(t *testing.T) {
	if _, stderr, code := invoke("", "opt", "absent.mlir"); code != 1 || !strings.Contains(stderr, "absent.mlir") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}
