package ods_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func tables(t *testing.T, folder string) []string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join("table", folder))
	if err != nil {
		t.Fatal(err)
	}
	return ir.Each(entries, func(entry os.DirEntry) string { return strings.TrimSuffix(entry.Name(), ".ods") })
}

func TestEveryTableIsRegistered(t *testing.T) {
	want := slices.Sorted(slices.Values(append(tables(t, "core"), tables(t, "more")...)))
	if got := slices.Sorted(ir.DialectNames()); !slices.Equal(got, want) {
		t.Errorf("registered %v, want %v", got, want)
	}
}

// Gaps decodes every definition and compiles every format, so this also finds
// a row that the engine cannot read.
func TestCoreDialectsHaveAllTheirSyntax(t *testing.T) {
	core := tables(t, "core")
	for name := range ir.DialectNames() {
		for _, gap := range ods.Gaps(ir.LookupDialect(name)) {
			if len(gap.Syntax) > 0 && slices.Contains(core, name) {
				t.Errorf("%s lacks %v", gap.Name, gap.Syntax)
			}
		}
	}
}

func TestBroadcast(t *testing.T) {
	const q = ir.Dynamic
	if got, ok := ods.Broadcast([]int64{q, 1, q}, []int64{5, 1, 4, 3}); !ok || !slices.Equal(got, []int64{5, q, 4, 3}) {
		t.Errorf("got %v, %v", got, ok)
	}
	if _, ok := ods.Broadcast([]int64{2}, []int64{3}); ok {
		t.Error("2 and 3 broadcast")
	}
}
