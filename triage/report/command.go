package report

import (
	"path"
	"strings"

	"mlirplay/triage/repair"
)

// Command is what a shell line asks of MLIR's tools.
type Command struct {
	// Opts holds the flags of each mlir-opt in the pipe, without those that name
	// files or only change what is logged.
	Opts [][]string
	// Entry is the function that a runner is to call, or "" if there is no runner.
	Entry string
	// Args and Seed are the values of --arg and --seed, which only `mlirplay run` has.
	Args []string
	Seed string
	// OldRunner says that the runner has the name that it lost in MLIR 20.
	OldRunner bool
	// Line is where it starts in the report, from 1.
	Line    int
	Repairs []repair.Repair

	// input and output are the files at the ends of the pipe.
	input, output string
	source        source
	// strays counts the words that are neither flags nor files.
	strays int
}

// source says how a command was given, from the least telling up.
type source uint8

const (
	fromFlags source = iota
	fromProse
	fromTrace
	stated
)

type tool uint8

const (
	otherTool tool = iota
	optTool
	runnerTool
	ourTool
)

// toolNamed knows tools by any path, version suffix or variable, and takes a
// downstream project's `x-opt` for mlir-opt.
func toolNamed(name string) tool {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.TrimSuffix(strings.ToLower(strings.Trim(name, `$%{}"'`)), ".exe")
	name = strings.ReplaceAll(strings.TrimRight(name, "-0123456789"), "_", "-")
	switch {
	case strings.HasPrefix(name, "-") || strings.Contains(name, "="):
		return otherTool
	case name == "mlirplay":
		return ourTool
	case strings.HasSuffix(name, "-opt"):
		return optTool
	case strings.HasPrefix(name, "mlir-") && strings.HasSuffix(name, "-runner"):
		return runnerTool
	}
	return otherTool
}

// ParseCommand reads a command as someone types it: a shell line, flags alone,
// or a pipeline's text. Line ends count as spaces.
func ParseCommand(text string) Command {
	l := line{text: strings.ReplaceAll(text, "\\\n", " "), raw: text}
	l.plainCharacters(false)
	text = strings.TrimPrefix(strings.TrimSpace(l.text), "$ ")
	if name, rest := cutName(text); name != "" && strings.HasPrefix(rest, "(") {
		text = Quote("--pass-pipeline=" + text)
	}
	c := readPipe(splitWords(text, &variables{}), true)
	c.Repairs = append(cleaningRepairs([]line{l}, repair.InCommand), c.Repairs...)
	return c
}

// readPipe reads piped commands up to the runner or a tool that is not MLIR's.
// In typed text no word is prose, so a stray one is taken for a pass.
func readPipe(s *shellLine, typed bool) Command {
	c := Command{source: stated}
	if s.openQuote {
		c.repaired("closed a quote that was left open", "", "")
	}
	if s.bareNest && !typed {
		c.repaired("quoted the pipeline's parentheses, which a shell would refuse", "", "")
	}
	for words, first := s.words, true; len(words) > 0 && c.Entry == ""; first = false {
		var args []string
		args, words = c.cutArguments(words)
		for len(args) > 1 && oneOf(args[0], "timeout time env") {
			args = args[1:]
			for len(args) > 1 && toolNamed(args[0]) == otherTool {
				args = args[1:]
			}
		}
		switch {
		case len(args) == 0 || oneOf(args[0], "tee cat"):
		case toolNamed(args[0]) == ourTool && len(args) > 1 && args[1] == "run":
			c.readRunner(args[2:])
		case toolNamed(args[0]) == ourTool && len(args) > 1 && args[1] == "opt":
			c.readOpt(args[2:], typed)
		case toolNamed(args[0]) == runnerTool:
			c.OldRunner = strings.Contains(args[0], "cpu")
			c.readRunner(args[1:])
		case toolNamed(args[0]) == optTool:
			c.readOpt(args[1:], typed)
		case isFlag(args[0]) || typed && first:
			c.readOpt(args, typed)
		default:
			return c
		}
	}
	return c
}

// cutArguments returns the words before the next '|', and notes their redirections.
func (c *Command) cutArguments(words []word) (args []string, rest []word) {
	for i := 0; i < len(words); i++ {
		switch w := words[i]; {
		case !w.operator:
			args = append(args, w.text)
		case w.text[0] == '|':
			return args, words[i+1:]
		case i+1 < len(words) && !words[i+1].operator:
			i++
			switch w.text {
			case ">":
				c.output = words[i].text
			case "<":
				c.input = words[i].text
			}
		}
	}
	return args, nil
}

func isFlag(arg string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-")
	return name != arg && name != "" && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z'
}

func isFile(arg string) bool {
	return arg == "-" || !strings.Contains(arg, "=") &&
		(startsWithAny(arg, "%$") || strings.Contains(arg, "/") || len(path.Ext(arg)) > 1)
}

func flagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}

// isAside reports whether a flag of mlir-opt has no bearing on what the passes do.
func isAside(name string) bool {
	return strings.HasPrefix(name, "mlir-") || strings.HasPrefix(name, "print-ir-") || strings.HasPrefix(name, "debug") ||
		oneOf(name, "o split-input-file verify-diagnostics verify-each verify-roundtrip allow-unregistered-dialect "+
			"run-reproducer emit-bytecode dump-pass-pipeline version help color")
}

func (c *Command) readOpt(args []string, typed bool) {
	flags := []string{}
	for i := 0; i < len(args); i++ {
		arg, name := args[i], flagName(args[i])
		if isFlag(arg) && !strings.Contains(arg, "=") && oneOf(name, "o p pass-pipeline debug-only") && i+1 < len(args) {
			i++
			arg += "=" + args[i]
		}
		last := len(flags) - 1
		switch {
		case isFlag(arg) && name == "o":
			_, c.output, _ = strings.Cut(arg, "=")
		case isFlag(arg) && isAside(name):
		case isFlag(arg):
			flags = append(flags, strings.TrimRight(arg, ".,:?!"))
		case isFile(arg):
			if c.input == "" && len(c.Opts) == 0 {
				c.input = arg
			}
		case last >= 0 && continuesOptions(flags[last], args[i-1], arg):
			c.repaired("joined options that had lost their quotes", flags[last]+" "+arg, Quote(flags[last]+" "+arg))
			flags[last] += " " + arg
		case typed:
			flags = append(flags, "--"+strings.TrimRight(arg, ","))
		default:
			c.strays++
		}
	}
	c.Opts = append(c.Opts, flags)
}

// continuesOptions reports whether arg is one more option of the flag that ends
// just before it. A stack trace shows arguments without their quotes.
func continuesOptions(flag, previous, arg string) bool {
	const longest = 1024
	return len(flag) < longest && strings.HasSuffix(flag, previous) && strings.Contains(flag, "=") && strings.ContainsAny(arg, "=-")
}

func (c *Command) readRunner(args []string) {
	c.Entry = "main"
	for i, arg := range args {
		_, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch {
		case isFlag(arg) && flagName(arg) == "e" && value != "":
			c.Entry = value
		case isFlag(arg) && flagName(arg) == "arg":
			c.Args = append(c.Args, value)
		case isFlag(arg) && flagName(arg) == "seed":
			c.Seed = value
		case strings.HasSuffix(arg, ".mlir") && len(c.Opts) == 0:
			c.input = arg
		case i == 0 && !isFlag(arg) && !isFile(arg) && len(c.Opts) == 0:
			c.strays++
		}
	}
}

func (c *Command) repaired(message, before, after string) {
	c.Repairs = append(c.Repairs, repair.Repair{Place: repair.InCommand, Message: message, Before: before, After: after})
}

func (c *Command) countFlags() int {
	count := 0
	for _, flags := range c.Opts {
		count += len(flags)
	}
	return count
}

// GivesValues reports whether the entry is given arguments.
func (c *Command) GivesValues() bool { return len(c.Args) > 0 || c.Seed != "" }

// String writes c as a shell line that ParseCommand reads back.
func (c *Command) String() string {
	var tools []string
	for _, flags := range c.Opts {
		words := []string{"mlir-opt"}
		for _, flag := range flags {
			words = append(words, Quote(flag))
		}
		tools = append(tools, strings.Join(words, " "))
	}
	if c.OldRunner {
		tools = append(tools, "mlir-cpu-runner -e "+Quote(c.Entry))
	} else if c.GivesValues() {
		run := []string{"mlirplay run -e", Quote(c.Entry)}
		for _, arg := range c.Args {
			run = append(run, Quote("--arg="+arg))
		}
		if c.Seed != "" {
			run = append(run, Quote("--seed="+c.Seed))
		}
		tools = append(tools, strings.Join(run, " "))
	} else if c.Entry != "" {
		tools = append(tools, "mlir-runner -e "+Quote(c.Entry))
	}
	return strings.Join(tools, " | ")
}
