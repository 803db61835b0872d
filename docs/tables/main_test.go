package main

import (
	"os"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	for _, p := range pages {
		text, err := os.ReadFile("../../" + p.path)
		if err != nil {
			t.Fatal(err)
		}
		if p.render(string(text), string(text)) != string(text) {
			t.Errorf("%s is out of date: go run ./docs/tables", p.path)
		}
	}
}
