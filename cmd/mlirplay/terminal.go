package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"mlirplay/core/diag"
)

// isTerminal reports whether a person is watching standard error.
func (c *console) isTerminal() bool {
	file, isFile := c.stderr.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// coloured makes the first "error:" in a report stand out, on a terminal.
func (c *console) coloured(report string) string {
	if !c.isTerminal() || os.Getenv("NO_COLOR") != "" {
		return report
	}
	return strings.Replace(report, "error:", "\x1b[1;31merror:\x1b[0m", 1)
}

// progress returns a function that keeps one line on a terminal up to date, once the work has
// taken long enough to need it, and a function that clears the line.
func (c *console) progress() (tell func(doing string), done func()) {
	const patience, clearLine = 500 * time.Millisecond, "\r\x1b[K"
	if !c.isTerminal() {
		return func(string) {}, func() {}
	}
	var latest atomic.Value
	latest.Store("")
	stop := make(chan struct{})
	go func() {
		for ticks := time.Tick(patience); ; {
			select {
			case <-ticks:
				fmt.Fprint(c.stderr, clearLine, diag.Printable(latest.Load().(string)))
			case stop <- struct{}{}:
				return
			}
		}
	}()
	return func(doing string) { latest.Store(doing) }, func() {
		<-stop
		fmt.Fprint(c.stderr, clearLine)
	}
}
