//go:build linux && (amd64 || arm64) && !static

package offload

import (
	"io"
	"os"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func symbol(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name) // which is 0 if there is none
	return address
}

func call(function uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

// Printed returns what C code writes to standard output during work.
func Printed(work func()) []byte {
	file := os.NewFile(uintptr(Must(unix.MemfdCreate("printed", unix.MFD_CLOEXEC))), "printed")
	defer file.Close()
	saved := Must(unix.Dup(unix.Stdout))
	defer func() {
		Check(unix.Dup3(saved, unix.Stdout, 0))
		Check(unix.Close(saved))
	}()
	Check(unix.Dup3(int(file.Fd()), unix.Stdout, 0))
	work()
	Must(Open("libc.so.6")).Call("fflush", nil)
	Must(file.Seek(0, io.SeekStart))
	return Must(io.ReadAll(file))
}
