// Command gen writes the op table from MLIR 22's definition files. It needs
// llvm-tblgen-22, llvm-config-22 and the headers of MLIR 22.
//
//	go run ./core/ods/gen [-v] core/ods/table
//
// Only interface facts reach the table. Conditions are parsed and put in the
// vocabulary of package ods; one that cannot be becomes `?`, and -v lists it,
// so that the dialect's own verifier can cover it.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var verbose = flag.Bool("v", false, "list the conditions and defaults that are left out")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: gen [-v] FOLDER")
	}
	tables, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range tables {
		if err := os.WriteFile(filepath.Join(flag.Arg(0), name), []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generator holds what is known across all dialects.
type generator struct {
	tables  map[string]*table
	classes map[string]string // C++ class to op name, "!type" or "#attr"
	enums   map[string]record // by C++ class
	tags    map[string]bool   // the interfaces that some type or attribute has
}

// generate returns the text of each dialect's table, by path.
func generate() (map[string]string, error) {
	include, err := exec.Command("llvm-config-22", "--includedir").Output()
	if err != nil {
		return nil, fmt.Errorf("llvm-config-22: %w", err)
	}
	g := &generator{map[string]*table{}, maps.Clone(undeclared), map[string]record{}, map[string]bool{}}
	var files []*file
	for _, source := range sources {
		f, err := dump(strings.TrimSpace(string(include)), source)
		if err != nil {
			return nil, err
		}
		g.index(f)
		files = append(files, f)
	}
	for _, f := range files {
		for _, def := range dataDefs(f) {
			g.addData(def)
		}
		for _, op := range f.all("Op") {
			g.addOp(op)
		}
	}
	texts := map[string]string{}
	for name, t := range g.tables {
		folder := "more"
		if slices.Contains(coreDialects, name) {
			folder = "core"
		}
		texts[filepath.Join(folder, name+".ods")] = t.text()
	}
	return texts, nil
}

func (g *generator) index(f *file) {
	for _, def := range dataDefs(f) {
		g.classes[plain(def.text("cppType"))] = dataName(def)
		for _, tag := range dataTags(def) {
			g.tags[tag] = true
		}
	}
	for _, op := range f.all("Op") {
		name := op.text("!name")
		g.classes[plain(op.text("cppNamespace")+"::"+name[strings.Index(name, "_")+1:])] = opName(op)
	}
	for _, enum := range f.all("EnumInfo") {
		g.enums[plain(enum.text("cppType"))] = enum
	}
}

// lookup finds a class, which may be written without some of its namespaces.
// It prefers the given namespace, then any in which the class is the only one.
func lookup[T any](known map[string]T, class, namespace string) (found T, ok bool) {
	if found, ok = known[namespace+"::"+class]; ok {
		return found, true
	}
	if found, ok = known[class]; ok {
		return found, true
	}
	var matches []string
	for name := range known {
		if strings.HasSuffix(name, "::"+class) {
			matches = append(matches, name)
		}
	}
	if len(matches) > 1 {
		matches = slices.DeleteFunc(matches, func(name string) bool { return !strings.HasPrefix(name, namespace+"::") })
	}
	if len(matches) != 1 {
		return found, false
	}
	return known[matches[0]], true
}

// scope is the definition that is being written.
type scope struct {
	*generator
	*table
	name      string
	namespace string
	groups    []string // the names of an op's operands, results and attributes
}

func (g *generator) enter(dialect record, name string) *scope {
	if g.tables[dialect.text("name")] == nil {
		g.tables[dialect.text("name")] = &table{shared: map[string]int{}, rows: map[string]string{}}
	}
	return &scope{generator: g, table: g.tables[dialect.text("name")], name: name, namespace: plain(dialect.text("cppNamespace"))}
}

func (s *scope) leftOut(what string) {
	if *verbose {
		fmt.Printf("%s: %s\n", s.name, strings.Join(strings.Fields(what), " "))
	}
}
