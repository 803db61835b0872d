package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"mlirplay/core/diag"
	"mlirplay/triage"
	"mlirplay/triage/repair"
)

// describe writes a result for a person: the verdict first, then what it rests on.
func describe(r *triage.Result) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", r.Verdict, r.Summary)
	for i, found := range r.Findings {
		if i > 0 || r.Verdict == triage.OK {
			fmt.Fprintf(&out, "%s: %s\n", found.Kind, found.Message)
		}
		showLine(&out, r, found.Remark)
		if found.StageLine > 0 && found.AfterLine == 0 {
			fmt.Fprintf(&out, "  after the pass:\n%6d | %s\n", found.StageLine, repair.Excerpt(r.StageLine(found.Stage, found.StageLine)))
		}
		if found.Difference != "" {
			fmt.Fprintf(&out, "  note: %s\n", found.Difference)
		}
		for _, note := range found.Notes {
			fmt.Fprintf(&out, "  note: %s\n", note.Message)
			showLine(&out, r, note)
		}
	}
	section(&out, "Repairs", repairLines(r.Repairs))
	section(&out, "Programs (--program N)", numbered(r.Programs))
	section(&out, "Commands (--command N)", numbered(r.Commands))
	if len(r.Stages) > 1 {
		section(&out, "Stages", stageTable(r.Stages, triage.Main))
		section(&out, "Stages of the second pipeline", stageTable(r.Stages, triage.Against))
		section(&out, "Reported stages", stageTable(r.Stages, triage.Reported))
	}
	section(&out, "Output", r.Output)
	for _, stage := range r.Stages {
		if stage.IR != "" {
			fmt.Fprintf(&out, "\n// ----- %s\n%s", stage.Name, stage.IR)
		}
	}
	return diag.Printable(out.String())
}

func showLine(out *strings.Builder, r *triage.Result, at triage.Remark) {
	if at.Line > 0 {
		fmt.Fprintf(out, "%6d | %s\n", at.Line, repair.Excerpt(r.SourceLine(at.Line)))
	} else if at.AfterLine > 0 {
		fmt.Fprintf(out, "reported | %s\n", repair.Excerpt(r.ReportedLine(at.AfterLine)))
	}
}

func section(out *strings.Builder, title, body string) {
	if body == "" {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	for line := range strings.Lines(body) {
		fmt.Fprintf(out, "  %s\n", strings.TrimRight(line, " \n"))
	}
}

// repairLines names each kind of repair once, with the first few of its lines.
func repairLines(repairs []repair.Repair) string {
	const shown = 8
	var messages []string
	lines := map[string][]string{}
	for _, made := range repairs {
		if _, seen := lines[made.Message]; !seen {
			messages, lines[made.Message] = append(messages, made.Message), nil
		}
		if made.Line > 0 {
			lines[made.Message] = append(lines[made.Message], fmt.Sprint(made.Line))
		}
	}
	var out strings.Builder
	for _, message := range messages {
		switch at := lines[message]; {
		case len(at) > shown:
			message += fmt.Sprintf(" (line %s and %d more)", strings.Join(at[:shown], ", "), len(at)-shown)
		case len(at) > 0:
			message += " (line " + strings.Join(at, ", ") + ")"
		}
		fmt.Fprintln(&out, message)
	}
	return out.String()
}

func numbered(items []string) string {
	var out strings.Builder
	for i, item := range items {
		fmt.Fprintf(&out, "%d. %s\n", i+1, item)
	}
	return out.String()
}

func stageTable(stages []*triage.Stage, branch triage.Branch) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, stage := range stages {
		if stage.Branch != branch {
			continue
		}
		size, run := string(stage.Status), ""
		if stage.Status == triage.Done {
			size = fmt.Sprint(stage.Ops, " ops")
		}
		if stage.Run != nil && stage.Status == triage.Done {
			run = string(stage.Run.Status)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", stage.Name, size, run)
	}
	_ = table.Flush() // a strings.Builder takes everything
	return out.String()
}
