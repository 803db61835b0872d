//go:build linux

package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mlirplay/core/diag"
)

func open(t *testing.T) *Sandbox {
	t.Helper()
	s, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func script(text string) Job { return Job{Path: "/bin/sh", Args: []string{"-c", text}} }

func TestConfinement(t *testing.T) {
	shown, hidden := filepath.Join(t.TempDir(), "shown"), filepath.Join(t.TempDir(), "hidden")
	link := filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(shown, link), os.WriteFile(shown, []byte("text"), 0o600), os.WriteFile(hidden, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("A_SECRET", "1")
	s := open(t)
	for text, want := range map[string]string{
		"cat":                                   "input",
		"readlink " + link:                      shown,
		"cat " + shown:                          "text",
		"echo > " + shown + " || echo refused":  "refused",
		"test -e " + hidden + " || echo absent": "absent",
		"test -e /home || test -e /root || echo absent":             "absent",
		"echo > /made || echo > /dev/made || echo refused":          "refused",
		"env | cut -d= -f1 | sort | xargs":                          "LC_ALL PATH PWD",
		"tail -n +3 /proc/net/dev | cut -d: -f1 | xargs":            "lo",
		"grep -e CapEff -e Seccomp: /proc/self/status | xargs":      "CapEff: 0000000000000000 Seccomp: 2",
		"df --output=size -k /tmp /dev/shm | tail -n 2 | xargs":     "262144 65536",
		"echo scratch > file && cat /tmp/file; ls /sys || echo off": "scratch\noff",
	} {
		job := script(text)
		job.Read, job.Stdin = []string{link}, strings.NewReader("input")
		if got, err := s.Run(t.Context(), job); err != nil || strings.TrimSpace(string(got.Stdout)) != want {
			t.Errorf("%s: got %q, %v, %s", text, got.Stdout, err, got.Stderr)
		}
	}
}

func TestEndings(t *testing.T) {
	for _, s := range []*Sandbox{open(t), None} {
		if got, err := s.Run(t.Context(), script("echo why >&2; exit 3")); err != nil || got.Code != 3 || got.Complaint() != "why" {
			t.Errorf("an exit gave %+v, %v", got, err)
		}
		if got, err := s.Run(t.Context(), script("kill -SEGV $$")); err != nil || got.Signal != "SIGSEGV" {
			t.Errorf("a crash gave %+v, %v", got, err)
		}
	}
}

func TestCaps(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		text, want string
		limits     Limits
	}{
		{"sleep 30", "ran for", Limits{Time: 50 * time.Millisecond}},
		{"yes", "wrote more", Limits{Output: 1000}},
		{"yes >&2", "wrote more", Limits{Output: 1000}},
		{"for i in $(seq 20); do (setsid sleep 30 &); done; sleep 30", "processes", Limits{Tasks: 10}},
		{"(head -c 64M /dev/zero; sleep 30) | tail", "memory", Limits{Memory: 16 << 20}},
	} {
		job := script(c.text)
		job.Limits = c.limits
		got, err := s.Run(t.Context(), job)
		if err == nil || diag.From(err).Kind != diag.Limit || !strings.Contains(err.Error(), c.want) || len(got.Stdout) > 1000 {
			t.Errorf("%s: got %v and %d bytes", c.text, err, len(got.Stdout))
		}
	}
}

// The job holds a named pipe open, so its reader sees the end once every process has gone.
func TestDiesWithItsContext(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if made, err := None.Run(t.Context(), script("mkfifo "+pipe)); err != nil || made.Failed() {
		t.Fatal(err, made.Complaint())
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, job := open(t), script("exec 4>"+pipe+"; (setsid sleep 600 &); printf x >&4; sleep 600")
	job.Read = []string{pipe}
	ended := make(chan error)
	go func() {
		_, err := s.Run(ctx, job)
		ended <- err
	}()
	reader, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if _, err := reader.Read([]byte{0}); err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := errors.Join(<-ended, reader.SetReadDeadline(time.Now().Add(time.Minute))); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := reader.Read([]byte{0}); err == nil || os.IsTimeout(err) {
		t.Errorf("a process outlived its job: %v", err)
	}
}

func TestSaysWhyThereIsNone(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New(); err == nil || !strings.Contains(diag.From(err).Render(nil), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
}
