package main

import (
	"encoding/json"
	"flag"
	"io"

	"mlirplay/core/diag"
	"mlirplay/triage"
	"mlirplay/triage/own"
)

var triageCommand = command{
	name:    "triage",
	summary: "read a bug report, run its passes and its program, and give a verdict",
	run:     runTriage,
	help: `Usage: mlirplay triage [flags] [FILE]

Finds the IR and the command in a bug report, upgrades old forms, runs each pass,
and runs the program before and after each. FILE may also be bare IR. Commands
in it are parsed, never executed. The exit code is 0 for any verdict on the input.

  --json            print one JSON object
  --stages          also print the IR after every pass
  --pipeline TEXT   run these passes instead of the report's
  --program N       of several programs, take number N
  --command N       of several commands, take number N

Examples:
  mlirplay triage report.txt
  mlirplay triage --pipeline '--cse --canonicalize' input.mlir
  mlirplay triage --json report.txt | jq -r .verdict
`,
}

var reduceCommand = command{
	name:    "reduce",
	summary: "print the smallest report with the same verdict (not available yet)",
	help:    "mlirplay cannot reduce reports yet.\n",
	run: func(c *console, _ []string) int {
		return c.report(diag.New(diag.Unsupported, 0, "mlirplay cannot reduce reports yet"), nil)
	},
}

func runTriage(c *console, args []string) int {
	flags := flag.NewFlagSet("triage", flag.ContinueOnError)
	asJSON, stages, upstream := flags.Bool("json", false, ""), flags.Bool("stages", false, ""), flags.Bool("upstream", false, "")
	program, command := flags.Uint("program", 0, ""), flags.Uint("command", 0, "")
	pipeline := flags.String("pipeline", "", "")
	files, err := parseFlags(flags, args)
	if err == nil && *upstream {
		err = diag.New(diag.Unsupported, 0, "mlirplay cannot have upstream's mlir-opt run the passes yet")
	}
	if err != nil {
		return c.report(err, nil)
	}
	src, err := c.read(files)
	if err != nil {
		return c.report(err, nil)
	}
	input, _, err := own.Engine.Open(src.Text, int(*program)+triage.Likeliest, int(*command)+triage.Likeliest)
	if err != nil {
		return c.report(err, nil)
	}
	if *pipeline != "" {
		input.Pipeline = *pipeline
	}
	result := own.Engine.Triage(input, triage.Options{})
	for i := 0; *stages && i < len(result.Stages); i++ {
		result.Print(i)
	}
	if *asJSON {
		err = writeJSON(c.stdout, result)
	} else {
		_, err = io.WriteString(c.stdout, describe(result))
	}
	if err == nil && result.Verdict == triage.InternalError {
		return int(diag.Internal)
	}
	return c.report(err, nil)
}

// writeJSON always includes the IR of the last stage that has any.
func writeJSON(out io.Writer, result *triage.Result) error {
	result.Print(result.LastStage())
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
