//go:build linux

package sandbox

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"
)

// watch stops a job whose processes pass a cap. Rlimits will not do: the one on
// memory breaks CUDA, the one on processes spares root, and control groups need setting up.
func watch(ctx context.Context, pid int, limits Limits, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if err := checkTree(strconv.Itoa(pid), limits); err != nil {
				stop(err)
			}
		}
	}
}

// checkTree misses no orphan, since the sandbox's first process adopts them.
// What cannot be read has ended.
func checkTree(root string, limits Limits) error {
	tasks, memory := 0, int64(0)
	for pids := []string{root}; len(pids) > 0; pids = pids[1:] {
		folder := "/proc/" + pids[0]
		threads, _ := os.ReadDir(folder + "/task")
		if tasks += len(threads); tasks > limits.Tasks {
			return exceeded("had more than %d processes and threads", limits.Tasks)
		}
		held := int64(0)
		for _, thread := range threads {
			task := folder + "/task/" + thread.Name()
			children, _ := os.ReadFile(task + "/children")
			pids = append(pids, strings.Fields(string(children))...)
			if held == 0 { // a first thread that has ended reports nothing
				held = memoryOf(task)
			}
		}
		if memory += held; memory > limits.Memory {
			return exceeded("held more than %d MiB of memory", limits.Memory>>20)
		}
	}
	return nil
}

func memoryOf(task string) (bytes int64) {
	status, _ := os.ReadFile(task + "/status")
	for line := range strings.Lines(string(status)) {
		switch name, value, _ := strings.Cut(line, ":"); name {
		case "RssAnon", "RssShmem", "VmSwap", "VmPTE":
			size, _ := strconv.ParseInt(strings.Trim(value, " \tkB\n"), 10, 64)
			bytes += size << 10
		}
	}
	return bytes
}
