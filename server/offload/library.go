package offload

import (
	"bytes"
	"reflect"
	"runtime"

	"mlirplay/core/diag"
)

// Library is a shared library with a C interface.
type Library struct {
	name      string
	handle    uintptr
	functions map[string]uintptr
}

// Open loads a library by its file name.
func Open(name string) (*Library, error) {
	handle, err := open(name)
	return &Library{name, handle, map[string]uintptr{}}, err
}

// Call calls a function that gives a 32-bit status, or nothing. Each argument
// is an integer, nil, a pointer or a slice, and C may not keep the last two.
func (l *Library) Call(name string, args ...any) int32 {
	function, known := l.functions[name]
	if !known {
		function = symbol(l.handle, name)
		l.functions[name] = function
	}
	if function == 0 {
		panic(diag.New(diag.Unsupported, 0, "%s has no function %s; it may be too old", l.name, name))
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case arg == nil:
		case v.CanInt():
			words[i] = uintptr(v.Int())
		case v.CanUint():
			words[i] = uintptr(v.Uint())
		default:
			pins.Pin(v.UnsafePointer())
			words[i] = v.Pointer()
		}
	}
	return int32(call(function, words))
}

// CString returns text with the zero that ends it in C.
func CString(text string) *byte { return &[]byte(text + "\x00")[0] }

// GoString returns what comes before the first zero.
func GoString(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}
