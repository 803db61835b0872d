package report

import (
	"path"
	"slices"
	"strings"

	"mlirplay/triage/repair"
)

const (
	// longestWrap is how many lines an open quote or bracket may span.
	longestWrap = 100
	// mostCommands is how many are offered, and how far back a chain of files may reach.
	mostCommands = 50
)

// finder collects a report's commands.
type finder struct {
	lines     []line
	variables variables
	commands  []Command
}

func findCommands(lines []line) []Command {
	f := finder{lines: lines, variables: variables{values: map[string]string{}}}
	for i := 0; i < len(lines); i++ {
		if pipeline, ok := reproducerPipeline(lines[i].text); ok {
			f.add(Command{Opts: [][]string{{"--pass-pipeline=" + pipeline}}, source: stated, Line: lines[i].number})
		} else if text := f.shellText(i); strings.HasPrefix(text, "builtin.module(") {
			i = f.readLine(i, "--pass-pipeline="+text)
		} else if strings.ContainsAny(text, "-=$") {
			i = f.readLine(i, text)
		}
	}
	return f.commands
}

// reproducerPipeline reads the pipeline of an mlir_reproducer, in today's form
// or as the comment that older versions wrote.
func reproducerPipeline(text string) (string, bool) {
	for _, marker := range [...]string{`pipeline: "`, `// configuration: -pass-pipeline='`} {
		if before, rest, ok := strings.Cut(text, marker); ok && (strings.TrimSpace(before) == "" || strings.Contains(before, "mlir_reproducer")) {
			pipeline, _, closed := cutQuoted(rest, marker[len(marker)-1])
			return pipeline, closed && strings.Contains(pipeline, "(")
		}
	}
	return "", false
}

// shellText returns the part of line i that may hold a command. In IR that is
// a comment, but not one that FileCheck reads.
func (f *finder) shellText(i int) string {
	l := &f.lines[i]
	if l.isIR && !l.isComment() || l.isComment() && strings.Contains(l.text, "CHECK") && !strings.Contains(l.text, "RUN:") {
		return ""
	}
	l.plainCharacters(false)
	text := strings.TrimSpace(l.text)
	if comment, ok := strings.CutPrefix(text, "//"); ok {
		return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(comment), "RUN:"))
	}
	return text
}

// readLine adds the commands that start on line first, and returns the last
// line that they take up.
func (f *finder) readLine(first int, text string) (last int) {
	if isAssignment(text) {
		text, last = f.unwrap(first, text)
		if words := splitWords(strings.TrimPrefix(text, "export "), &f.variables).words; len(words) == 1 {
			name, value, _ := strings.Cut(words[0].text, "=")
			f.variables.values[name] = value
			return last
		}
	}
	start, how := f.commandStart(text)
	if start < 0 {
		return first
	}
	if strings.Contains(text[:start], "Program arguments:") {
		how = fromTrace
	}
	text, last = f.unwrap(first, text[start:])
	if f.lines[first].isIR && !containsAny(text, "-opt _opt -runner mlirplay") {
		return last
	}
	for {
		s := splitWords(text, &f.variables)
		c := readPipe(s, false)
		c.Line, c.source = f.lines[first].number, how
		c.Repairs = append(cleaningRepairs(f.lines[first:last+1], repair.InCommand), c.Repairs...)
		f.add(c)
		text = s.text[min(s.at+1, len(s.text)):]
		if start, how = f.commandStart(text); start < 0 {
			return last
		}
		text = text[start:]
	}
}

// isAssignment reports whether a line starts as `PASSES="..."` does.
func isAssignment(text string) bool {
	text = strings.TrimPrefix(text, "export ")
	length := variableNameLength(text)
	return length > 0 && strings.HasPrefix(text[length:], "=")
}

// commandStart returns the offset of the first tool in text, or of flags that
// stand alone, or -1. Whatever comes before is a prompt, prose or another tool.
func (f *finder) commandStart(text string) (int, source) {
	flags := -1
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], " \t`|;")
		if length < 0 {
			length = len(text) - start
		}
		name := text[start : start+length]
		if value, ok := f.variables.values[strings.Trim(name, `${}"`)]; ok && strings.Contains(name, "$") {
			name = value
		}
		rest := text[start+length:]
		if kind := toolNamed(name); kind != otherTool && (kind != ourTool || strings.HasPrefix(rest, " run") || strings.HasPrefix(rest, " opt")) {
			// A prompt may touch the tool, as in user@host:~$mlir-opt.
			return start + strings.LastIndexAny(text[start:start+length], `#>\`) + 1, stated
		}
		if flags < 0 && isFlag(name) && (start == 0 || text[start-1] == '`' || strings.HasPrefix(name, "--")) {
			flags = start
		}
		start += length + 1
	}
	if containsAny(text, "cmake clang ninja llc git python") {
		return -1, fromFlags
	}
	return flags, fromFlags
}

// unwrap joins to text, from line first, the lines that carry it on.
func (f *finder) unwrap(first int, text string) (joined string, last int) {
	var out strings.Builder
	var open brackets
	for last = first; ; last++ {
		text, marked := strings.CutSuffix(f.wrapped(first, last, text), `\`)
		out.WriteString(text)
		open.scan(text)
		if last+1 == len(f.lines) || f.lines[last+1].opens || strings.Contains(text, "`") {
			break
		}
		next := f.shellText(last + 1)
		carriesOn := marked || strings.HasSuffix(text, "|") || isFlag(next) || strings.HasPrefix(next, "| ")
		if next == "" || !carriesOn && (open.closed() || !f.closes(open, last+1)) {
			break
		}
		out.WriteByte(' ')
	}
	return out.String(), last
}

func (f *finder) wrapped(first, i int, text string) string {
	if i == first {
		return text
	}
	if text = f.shellText(i); strings.HasPrefix(text, "#") {
		return `\` // a flag that is commented out
	}
	return strings.TrimPrefix(text, "> ")
}

// closes reports whether the lines from i on close what is open.
func (f *finder) closes(open brackets, i int) bool {
	for end := min(len(f.lines), i+longestWrap); i < end && !f.lines[i].opens && !open.closed(); i++ {
		text := f.shellText(i)
		if text == "" || breaksIR(text) {
			break
		}
		open.scan(text)
	}
	return open.closed()
}

// brackets tracks what a shell line has left open.
type brackets struct {
	quote byte
	depth int
}

func (b *brackets) closed() bool { return b.quote == 0 && b.depth <= 0 }

func (b *brackets) scan(text string) {
	for _, c := range []byte(text) {
		switch {
		case c == b.quote:
			b.quote = 0
		case b.quote != 0:
		case c == '"' || c == '\'':
			b.quote = c
		case c == '(':
			b.depth++
		case c == ')':
			b.depth--
		}
	}
}

// add keeps a command, or joins it to the one that wrote the file that it reads.
func (f *finder) add(c Command) {
	if c.strays > 0 && c.source == stated {
		c.source = fromProse
	}
	if onlyNamed := c.source < fromTrace || c.input == "" && c.Entry == ""; onlyNamed && c.countFlags() == 0 {
		return
	}
	for i := len(f.commands) - 1; i >= max(0, len(f.commands)-mostCommands); i-- {
		earlier := &f.commands[i]
		if c.source != fromTrace && earlier.Entry == "" && earlier.output != "" && path.Base(earlier.output) == path.Base(c.input) {
			earlier.Opts = append(earlier.Opts, c.Opts...)
			earlier.Repairs = append(earlier.Repairs, c.Repairs...)
			earlier.takeRunner(&c)
			earlier.output = c.output
			return
		}
	}
	f.commands = append(f.commands, c)
}

// rankCommands prefers one with passes, then the more telling source. Of two
// pipelines to compare, the longer one is likelier to hold the suspect pass.
func rankCommands(commands []Command) {
	score := func(c *Command) int {
		flags := c.countFlags()
		return min(flags, 1)<<20 + int(c.source)<<16 + min(flags, 1<<15)
	}
	slices.SortStableFunc(commands, func(a, b Command) int { return score(&b) - score(&a) })
}

func (c *Command) takeRunner(from *Command) {
	c.Entry, c.Args, c.Seed, c.OldRunner = from.Entry, from.Args, from.Seed, from.OldRunner
}

// shareRunner puts a runner that stands alone after each command that has none.
func shareRunner(commands []Command) []Command {
	i := slices.IndexFunc(commands, func(c Command) bool { return len(c.Opts) == 0 && c.Entry != "" })
	if i <= 0 {
		return commands
	}
	for k := range commands {
		if c := &commands[k]; c.Entry == "" {
			c.takeRunner(&commands[i])
		}
	}
	return slices.Delete(commands, i, i+1)
}

// withoutRepeats drops a command that says no more than a likelier one: the
// same again, or the part of it that a trace or a sentence shows.
func withoutRepeats(commands []Command) []Command {
	var kept []Command
	seen := map[string]bool{}
	for _, c := range commands[:min(len(commands), mostCommands)] {
		key := strings.ReplaceAll(c.String(), " --", " -")
		if seen[key] || len(kept) > 0 && c.source != stated && c.isPartOf(&kept[0]) {
			continue
		}
		seen[key] = true
		kept = append(kept, c)
	}
	return kept
}

func (c *Command) isPartOf(whole *Command) bool {
	text := whole.String()
	for _, flags := range c.Opts {
		for _, flag := range flags {
			if !strings.Contains(text, flagName(flag)) {
				return false
			}
		}
	}
	return true
}
