package main

import (
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/passes"
	"mlirplay/passes/all"
	"mlirplay/triage/repair"
	"mlirplay/triage/report"
	"mlirplay/triage/upgrade"
)

const upgradeAdvice = "this may be an old form: --upgrade would have %s"

// parseArgs reads opt's arguments, which under --upgrade may name old passes.
func (o *opt) parseArgs(args []string) (*passes.Command, error) {
	line, err := all.Passes.ParseArgs(args, "upgrade")
	upgrading := slices.Contains(line.Flags, passes.Flag{Name: "upgrade"})
	if err == nil && !upgrading {
		return line, nil
	}
	opts, repairs := upgrade.Passes([][]string{joinPipelineFlag(args)})
	if len(repairs) == 0 {
		return line, err
	}
	if !upgrading {
		return nil, diag.From(err).Notef(0, upgradeAdvice, repairs[0].Message)
	}
	o.listRepairs("", repairs)
	joined := &passes.Command{Pipeline: passes.Join()}
	for _, args := range opts {
		if line, err = all.Passes.ParseArgs(args, "upgrade"); err != nil {
			return nil, err
		}
		joined.Pipeline = passes.Join(joined.Pipeline, line.Pipeline)
		joined.Flags, joined.Files = append(joined.Flags, line.Flags...), append(joined.Files, line.Files...)
	}
	return joined, nil
}

// joinPipelineFlag makes one argument of `--pass-pipeline TEXT`.
func joinPipelineFlag(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "-p" || strings.TrimLeft(arg, "-") == "pass-pipeline" })
	if i < 0 || i+1 == len(args) {
		return args
	}
	return slices.Concat(args[:i], []string{args[i] + "=" + args[i+1]}, args[i+2:])
}

// upgraded returns a source in today's forms, on the same lines.
func (o *opt) upgraded(src *diag.Source) *diag.Source {
	text, repairs := report.Clean(src.Text)
	today := upgrade.IR(text)
	o.listRepairs(src.Name, append(repairs, today.Repairs...))
	return diag.NewSource(src.Name, today.Text)
}

func (o *opt) listRepairs(file string, repairs []repair.Repair) {
	for _, made := range repairs {
		if made.Line > 0 {
			fmt.Fprintf(o.stderr, "%s:%d: ", file, made.Line)
		}
		fmt.Fprintf(o.stderr, "note: %s\n", diag.Printable(made.Message))
	}
}

// adviseUpgrade adds a note to an error in the IR, if --upgrade would change its line.
func (o *opt) adviseUpgrade(err error) error {
	src, located := o.print.Source, diag.From(err)
	line, _ := src.LineCol(located.Pos)
	if o.upgrade || line == 0 || located.Kind == diag.Limit {
		return err
	}
	// An op may start a little above the place at which the parser gives up.
	const reach = 3
	first, _ := src.LineCol(diag.At(o.parse.Start))
	text, repairs := report.Clean(src.Text[o.parse.Start:o.parse.End])
	for _, made := range append(repairs, upgrade.IR(text).Repairs...) {
		if at := made.Line + first - 1; at <= line && at >= line-reach {
			return located.Notef(0, upgradeAdvice, made.Message)
		}
	}
	return err
}
