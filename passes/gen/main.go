// Command gen writes the table of MLIR's pass and option names. It asks
// mlir-opt-22, and keeps none of its descriptions.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

const tool = "mlir-opt-22"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen OUTPUT")
	}
	table, err := generate()
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(table), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() (string, error) {
	help, err := exec.Command(tool, "--help").Output()
	if err != nil {
		return "", err
	}
	_, listing, _ := strings.Cut(string(help), "\n    Passes:\n")
	passes, listing, _ := strings.Cut(listing, "\n    Pass Pipelines:\n")
	pipelines := listing[:regexp.MustCompile(`\n  --`).FindStringIndex(listing)[0]]

	lines := map[string]string{}
	for name, options := range optionsByName(passes) {
		lines[name] = describe(name, options)
	}
	for name, options := range optionsByName(pipelines) {
		lines[name] = strings.Join(append([]string{"any"}, options...), " ")
	}
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		fmt.Fprintln(&table, name, lines[name])
	}
	return table.String(), nil
}

func optionsByName(listing string) map[string][]string {
	options := map[string][]string{}
	var name string
	for _, match := range regexp.MustCompile(`(?m)^( {6}| {8})--?(\w[\w.-]*)`).FindAllStringSubmatch(listing, -1) {
		if len(match[1]) == 6 {
			name = match[2]
			options[name] = nil
		} else if !slices.Contains(options[name], match[2]) {
			options[name] = append(options[name], match[2])
		}
	}
	return options
}

// describe reads a pass's anchor and defaults from the pipeline that its flag makes.
func describe(name string, options []string) string {
	// The pass may well refuse an empty module; the pipeline is printed before that.
	dump, _ := exec.Command(tool, "--dump-pass-pipeline", "--"+name, os.DevNull, "-o", os.DevNull).CombinedOutput()
	match := regexp.MustCompile(`([\w.]+)\(\s*` + regexp.QuoteMeta(name) + `(\{.*\})?\n`).FindStringSubmatch(string(dump))
	if match == nil {
		return strings.Join(append([]string{"any"}, options...), " ")
	}
	anchor := match[1]
	if anchor == "builtin.module" && exec.Command(tool, "-p", "builtin.module(func.func("+name+"))", os.DevNull).Run() == nil {
		anchor = "any"
	}
	words := []string{anchor}
	for _, option := range options {
		setting := regexp.MustCompile(`[{ ](` + regexp.QuoteMeta(option) + `=[^ {}]+)[ }]`).FindStringSubmatch(match[2])
		if setting != nil {
			option = setting[1]
		}
		words = append(words, option)
	}
	return strings.Join(words, " ")
}
