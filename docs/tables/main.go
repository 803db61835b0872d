// Command tables writes the tables in docs/dialects.md and docs/passes.md.
//
//	go run ./docs/tables [-conform PROGRAM]
//
// With -conform it measures the agreement with MLIR anew, using dist/mlirplay.
// Otherwise each row keeps the figure that it has.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/core/ods"
	interpreter "mlirplay/interp/all"
	"mlirplay/passes"
	"mlirplay/passes/all"
)

// page is a file that ends in one generated table, whose last column is the agreement.
type page struct {
	path, header string
	rows         func() [][]string
	suite        []string
}

var pages = []page{
	{"docs/dialects.md", "| dialect | ops | with custom syntax | fully verified | run by the interpreter | agreement |", dialectRows, []string{"syntax", "--dialects", "all"}},
	{"docs/passes.md", "| pass | options | agreement |", passRows, []string{"passes"}},
}

func main() {
	conform := flag.String("conform", "", "the program that scores mlirplay against MLIR")
	flag.Parse()
	for _, p := range pages {
		if err := p.write(*conform); err != nil {
			log.Fatal(err)
		}
	}
}

func (p page) write(conform string) error {
	text, err := os.ReadFile(p.path)
	scores := text
	if err == nil && conform != "" {
		scores, err = exec.Command(conform, p.suite...).Output()
	}
	if err != nil {
		return err
	}
	return os.WriteFile(p.path, []byte(p.render(string(text), string(scores))), 0o644)
}

// score matches a name and its figure, in a row of a table or of the scorer's output.
var score = regexp.MustCompile("(?m)^(?:\\| `)?([\\w-]+)(?:`.*\\|)? +(\\d+/\\d+)")

func (p page) render(text, scores string) string {
	agreement := map[string]string{}
	for _, match := range score.FindAllStringSubmatch(scores, -1) {
		agreement[match[1]] = match[2]
	}
	var out strings.Builder
	prose, _, _ := strings.Cut(text, p.header)
	fmt.Fprintf(&out, "%s%s\n%s|\n", prose, p.header, strings.Repeat("|---", strings.Count(p.header, "|")-1))
	for _, row := range p.rows() {
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", row[0], strings.Join(row[1:], " | "), agreement[row[0]])
	}
	return out.String()
}

func dialectRows() (rows [][]string) {
	for _, name := range slices.Sorted(ir.DialectNames()) {
		d := ir.LookupDialect(name)
		ops := slices.Collect(d.OpNames())
		custom, verified := len(ops), len(ops)
		for _, gap := range ods.Gaps(d) {
			if slices.Contains(ops, gap.Name) {
				custom -= min(len(gap.Syntax), 1)
				verified -= min(len(gap.Checks), 1)
			}
		}
		share := func(n int) string {
			switch n {
			case 0:
				return ""
			case len(ops):
				return "all"
			}
			return fmt.Sprint(n)
		}
		runnable := slices.DeleteFunc(slices.Clone(ops), func(op string) bool { return !interpreter.CanRun(op) })
		rows = append(rows, []string{name, fmt.Sprint(len(ops)), share(custom), share(verified), share(len(runnable))})
	}
	return rows
}

func passRows() (rows [][]string) {
	for _, def := range all.Passes {
		var options passes.Options
		switch {
		case def.New != nil:
			def.New().Options(&options)
		case def.Recipe != nil:
			def.Recipe().Options(&options)
		}
		rows = append(rows, []string{def.Name, strings.Join(options.Names(), ", ")})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}
