//go:build linux

package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// systemCallFilter returns a pipe that holds a seccomp program. That refuses the calls
// which reach past the namespaces, or hold memory that watch would not see.
func systemCallFilter(forGPU bool) (*os.File, error) {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return nil, fmt.Errorf("it has no filter of system calls for %s", runtime.GOARCH)
	}
	refused := []uint32{
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_PTRACE, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN,
		unix.SYS_USERFAULTFD, unix.SYS_IO_URING_SETUP, unix.SYS_SYSLOG, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET,
	}
	if !forGPU { // drivers need these
		refused = append(refused, unix.SYS_MEMFD_CREATE, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR)
	}
	const (
		load, equal, atLeast = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE
		numberAt, archAt     = 0, 4
		firstOfX32           = 0x40000000
	)
	refuse := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	program := []unix.SockFilter{
		{Code: load, K: archAt}, {Code: equal, K: arch, Jt: 1}, refuse,
		{Code: load, K: numberAt}, {Code: atLeast, K: firstOfX32, Jf: 1}, refuse,
	}
	for _, call := range refused {
		program = append(program, unix.SockFilter{Code: equal, K: call, Jf: 1}, refuse)
	}
	program = append(program, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})

	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if err := binary.Write(writer, binary.NativeEndian, program); err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}
