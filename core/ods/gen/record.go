package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// file is the JSON that TableGen dumps for one source.
type file struct{ records map[string]any }

// record is one TableGen record. The zero value stands for an unset field.
type record struct {
	file   *file
	fields map[string]any
}

// argument is one item of a TableGen dag: a record, or else text.
type argument struct {
	record
	literal, name string
}

func dump(include, source string) (*file, error) {
	path := filepath.Join(include, "mlir", "Dialect", source+".td")
	data, err := exec.Command("llvm-tblgen-22", "--dump-json", "-I", include, "-I", filepath.Dir(path), path).Output()
	if err != nil {
		return nil, fmt.Errorf("llvm-tblgen-22 %s: %w", path, err)
	}
	f := &file{}
	return f, json.Unmarshal(data, &f.records)
}

func (f *file) named(name any) record {
	key, _ := name.(string)
	fields, _ := f.records[key].(map[string]any)
	return record{f, fields}
}

func (f *file) deref(reference any) record {
	fields, _ := reference.(map[string]any)
	return f.named(fields["def"])
}

// all returns the records of a class.
func (f *file) all(class string) (records []record) {
	for _, name := range f.named("!instanceof").items(class) {
		records = append(records, f.named(name))
	}
	return records
}

func (r record) exists() bool { return r.fields != nil }

func (r record) is(class string) bool { return slices.Contains(r.items("!superclasses"), any(class)) }

func (r record) text(field string) string {
	text, _ := r.fields[field].(string)
	return text
}

func (r record) number(field string) int64 {
	number, _ := r.fields[field].(float64)
	return int64(number)
}

func (r record) flag(field string) bool { return r.number(field) != 0 }

func (r record) items(field string) []any {
	items, _ := r.fields[field].([]any)
	return items
}

func (r record) get(field string) record {
	if !r.exists() {
		return r
	}
	return r.file.deref(r.fields[field])
}

func (r record) each(field string) (records []record) {
	for _, item := range r.items(field) {
		records = append(records, r.file.deref(item))
	}
	return records
}

func (r record) texts(field string) (texts []string) {
	for _, item := range r.items(field) {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

func (r record) dag(field string) (arguments []argument) {
	dag, _ := r.fields[field].(map[string]any)
	for _, item := range (record{r.file, dag}).items("args") {
		pair, _ := item.([]any)
		literal, _ := pair[0].(string)
		name, _ := pair[1].(string)
		arguments = append(arguments, argument{r.file.deref(pair[0]), literal, name})
	}
	return arguments
}

// root follows a field for as long as it is set.
func (r record) root(field string) record {
	for r.get(field).exists() {
		r = r.get(field)
	}
	return r
}

// traits returns a definition's traits, with lists flattened and the bases of
// interfaces included.
func (r record) traits(field string) (traits []record) {
	for _, trait := range r.each(field) {
		if trait.is("TraitList") {
			traits = append(traits, trait.traits("traits")...)
		} else {
			traits = append(append(traits, trait.traits("baseInterfaces")...), trait)
		}
	}
	return traits
}

var noise = regexp.MustCompile(`(::)?\b(mlir|llvm|std)::|/\*.*?\*/|//.*`)

// plain strips comments and the namespaces that say nothing.
func plain(code string) string {
	return strings.TrimPrefix(strings.TrimSpace(noise.ReplaceAllString(code, "")), "::")
}

// unqualified returns a name without any namespace.
func unqualified(name string) string { return name[strings.LastIndex(name, ":")+1:] }
