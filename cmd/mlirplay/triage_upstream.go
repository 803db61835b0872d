package main

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"mlirplay/core/diag"
	"mlirplay/server/sandbox"
	"mlirplay/server/upstream"
)

// toolFlags say which mlir-opt runs, and how confined.
type toolFlags struct {
	paths     []string
	noSandbox bool
}

func (f *toolFlags) declare(flags *flag.FlagSet) {
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "")
	flags.Func("mlir-opt", "", func(name string) error {
		path, err := upstream.Resolve(name)
		f.paths = append(f.paths, path)
		return err
	})
}

func openSandbox(unconfined bool) (*sandbox.Sandbox, error) {
	if unconfined {
		return sandbox.None, nil
	}
	return sandbox.New()
}

// open returns the tools that were named, or else those that are installed.
func (f *toolFlags) open(warnings io.Writer) ([]*upstream.Tool, error) {
	box, err := openSandbox(f.noSandbox)
	if err != nil {
		return nil, err
	}
	if len(f.paths) > 0 {
		return upstream.Open(box, f.paths)
	}
	tools, err := upstream.Open(box, upstream.Installed())
	if err != nil && len(tools) > 0 {
		fmt.Fprintln(warnings, "warning:", diag.Printable(err.Error()))
		return tools, nil
	}
	return tools, err
}

func describeRows(rows []upstream.Row) string {
	var body, out strings.Builder
	table := tabwriter.NewWriter(&body, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		outcome := string(row.Outcome)
		if row.Upgraded {
			outcome += ", once upgraded"
		}
		assertions := map[bool]string{false: "off", true: "on"}[row.Assertions]
		fmt.Fprintf(table, "%s\t%s\tassertions %s\t%s\t%s\n", row.Path, row.Version, assertions, outcome, row.Message)
	}
	_ = table.Flush() // a strings.Builder takes everything
	section(&out, "Upstream", body.String())
	for _, row := range rows {
		section(&out, "Trace of "+row.Path, strings.Join(row.Trace, "\n"))
	}
	return diag.Printable(out.String())
}
