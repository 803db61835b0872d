//go:build !(linux && (amd64 || arm64)) || static

package offload

import "errors"

func open(string) (uintptr, error) {
	return 0, errors.New("drivers are loaded only on Linux, on x86-64 and Arm64, by a build without the tag static")
}

// With no library open, nothing calls the rest.

func symbol(uintptr, string) uintptr { return 0 }

func call(uintptr, []uintptr) uintptr { return 0 }

// Printed returns what C code writes to standard output during work.
func Printed(work func()) []byte {
	work()
	return nil
}
