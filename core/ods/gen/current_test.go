//go:build oracle

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTableIsCurrent(t *testing.T) {
	tables, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range tables {
		got, err := os.ReadFile(filepath.Join("..", "table", name))
		if err != nil || string(got) != want {
			t.Errorf("%s is stale: go run ./core/ods/gen core/ods/table", name)
		}
	}
}
