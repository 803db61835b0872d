// Package sandbox runs a program that is fed a stranger's input: as a child
// process under bubblewrap, with no network, no home and a clean environment,
// and with caps on its time, memory, processes and output.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"mlirplay/core/diag"
)

// Sandbox starts jobs. It may be used by several goroutines at once.
type Sandbox struct {
	// bwrap is bubblewrap's path, or "" for None.
	bwrap string
}

// None confines nothing, but still cleans the environment and applies the caps
// that the system allows. It is for --no-sandbox, and for a job's own children.
var None = &Sandbox{}

// Confines reports whether s is a real sandbox.
func (s *Sandbox) Confines() bool { return s.bwrap != "" }

// New returns a sandbox that has been seen to work, or says why there is none.
func New() (*Sandbox, error) {
	s, reason := find()
	if s == nil {
		return nil, diag.New(diag.Unsupported, 0, "there is no sandbox to run native tools in: %s", reason).
			Notef(0, "for files that you trust, --no-sandbox runs them without one")
	}
	return s, nil
}

// Limits are a job's caps. Zero means the default.
type Limits struct {
	Time time.Duration
	// Memory counts resident and swapped bytes, not address space, which GPU drivers reserve by the terabyte.
	Memory int64
	// Tasks counts processes and their threads.
	Tasks int
	// Output bounds standard output and standard error, each.
	Output int64
}

func (l Limits) orDefaults() Limits {
	return Limits{cmp.Or(l.Time, time.Minute), cmp.Or(l.Memory, 4<<30), cmp.Or(l.Tasks, 128+8*runtime.NumCPU()), cmp.Or(l.Output, 128<<20)}
}

// Job is one run of a program. It sees /usr, its own program, and an empty /tmp.
type Job struct {
	// Path is absolute.
	Path  string
	Args  []string
	Stdin io.Reader
	// Env has NAME=VALUE entries, to add to or replace PATH and LC_ALL.
	Env []string
	// Read lists more files and folders that the job may read, by absolute path.
	Read []string
	// GPU adds the device nodes, and the files and variables that drivers need.
	GPU    bool
	Limits Limits
}

// Result is how a job ended, and what it wrote until then.
type Result struct {
	Stdout, Stderr []byte
	// Signal, such as "SIGSEGV", is what killed the job. If it is empty, Code is the exit code.
	Signal  string
	Code    int
	Elapsed time.Duration
}

// Failed reports whether the job did anything but exit with 0.
func (r Result) Failed() bool { return r.Code != 0 || r.Signal != "" }

// Complaint returns the first line of standard error, or else how the job ended.
func (r Result) Complaint() string {
	first, _, _ := strings.Cut(strings.TrimSpace(string(r.Stderr)), "\n")
	return cmp.Or(first, r.Signal, "exit code "+strconv.Itoa(r.Code))
}

// Run waits for a job. That it fails or crashes is no error: see Result. The
// error is a diag.Limit if a cap stopped it, and the context's cause if that did.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	limits := job.Limits.orDefaults()
	ctx, release := context.WithTimeoutCause(ctx, limits.Time, exceeded("ran for more than %v", limits.Time))
	defer release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	// The kernel ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	stdout, stderr := &capped{most: limits.Output, stop: stop}, &capped{most: limits.Output, stop: stop}
	cmd := exec.CommandContext(ctx, job.Path, job.Args...)
	cmd.Env = append([]string{"PATH=" + SystemPath, "LC_ALL=C"}, job.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = job.Stdin, stdout, stderr, time.Second
	started := time.Now()
	if err := s.start(cmd, job); err != nil {
		return Result{}, cmp.Or(context.Cause(ctx), err)
	}
	go watch(ctx, cmd.Process.Pid, limits, stop)
	err := cmd.Wait()
	result := Result{Stdout: stdout.kept.Bytes(), Stderr: stderr.kept.Bytes(), Elapsed: time.Since(started)}
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return result, cmp.Or(context.Cause(ctx), err)
	}
	result.Code, result.Signal = s.ending(cmd.ProcessState)
	return result, nil
}

// SystemPath is a job's PATH.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"

func exceeded(format string, limit any) error {
	return diag.New(diag.Limit, 0, "the job was stopped, since it "+format, limit)
}

// capped keeps the start of a stream, and stops the job that writes more.
type capped struct {
	kept bytes.Buffer
	most int64
	stop context.CancelCauseFunc
}

func (c *capped) Write(data []byte) (int, error) {
	room := c.most - int64(c.kept.Len())
	if int64(len(data)) <= room {
		return c.kept.Write(data)
	}
	c.kept.Write(data[:room])
	c.stop(exceeded("wrote more than %d bytes", c.most))
	return len(data), nil
}
