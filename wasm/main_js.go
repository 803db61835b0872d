package main

import (
	"errors"
	"runtime"
	"syscall/js"

	"mlirplay/core/ods"
)

func fetchTable(name string) ([]byte, error) {
	if text := js.Global().Call("fetchTable", name).String(); text != "" {
		return []byte(text), nil
	}
	return nil, errors.New("the download failed")
}

// ballast spares a small job the garbage collections that a small heap would
// have every few megabytes. It is never touched.
const ballast = 24 << 20

func main() {
	defer runtime.KeepAlive(make([]byte, ballast))
	ods.ReadMore = fetchTable
	var s session
	js.Global().Set("mlirplay", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return s.answer(args[0].String(), args[1].String(), func(reply string) { args[2].Invoke(reply) })
	}))
	select {}
}
