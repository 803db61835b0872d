//go:build oracle

package main

import (
	"os"
	"testing"
)

func TestTableIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../upstream.txt")
	if err != nil {
		t.Fatal(err)
	}
	if table, err := generate(); err != nil || table != string(committed) {
		t.Errorf("upstream.txt is out of date (%v): run go generate ./passes", err)
	}
}
