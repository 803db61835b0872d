// These tests hold the rules that span packages.
package mlirplay_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
)

// mayImport lists, for each top folder, the others that it may import.
var mayImport = map[string]string{
	"core":   "",
	"passes": "core",
	"interp": "core",
	"jit":    "core passes interp",
	"export": "core",
	"triage": "core export passes interp",
	"wasm":   "core jit export passes interp triage",
	"server": "core jit export passes interp triage",
	"docs":   "core passes interp",
	"cmd":    "core jit export passes interp triage server",
}

// eachSource visits the Go files that are not tests.
func eachSource(t *testing.T, visit func(top, path string, file *ast.File)) {
	t.Helper()
	for top := range mayImport {
		err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				visit(top, path, file)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	eachSource(t, func(top, path string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			rest, ours := strings.CutPrefix(imported, "mlirplay/")
			other, _, _ := strings.Cut(rest, "/")
			if ours && other != top && !slices.Contains(strings.Fields(mayImport[top]), other) {
				t.Errorf("%s imports %s", path, imported)
			}
			if imported == "net/http" && top != "server" && top != "cmd" {
				t.Errorf("%s puts net/http into the page's download", path)
			}
		}
	})
}

// Ops are named by strings, so the compiler cannot catch a misspelt one.
func TestNamedOpsExist(t *testing.T) {
	takesName := []string{"Is", "From", "Inside", "Op", "Do", "Value", "ValueWith", "Grouped", "MustOp", "ReplaceNew", "Binary"}
	looksLikeOp := regexp.MustCompile(`^[a-z_]+(\.\w+)+$`)
	eachSource(t, func(top, path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			call, _ := node.(*ast.CallExpr)
			if call == nil || top == "triage" {
				continue
			}
			if method, _ := call.Fun.(*ast.SelectorExpr); method == nil || !slices.Contains(takesName, method.Sel.Name) {
				continue
			}
			for _, arg := range call.Args {
				if literal, _ := arg.(*ast.BasicLit); literal != nil {
					name, _ := strconv.Unquote(literal.Value)
					if looksLikeOp.MatchString(name) && ir.LookupDialect(ir.DialectOf(name)) != nil &&
						ir.LookupOp(name) == nil && ir.LookupType(name) == nil && ir.LookupAttr(name) == nil {
						t.Errorf("%s names %s, which no dialect defines", path, name)
					}
				}
			}
		}
	})
}
