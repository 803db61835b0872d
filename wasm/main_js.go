package main

import "syscall/js"

func main() {
	var s session
	js.Global().Set("mlirplay", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return s.answer(args[0].String(), args[1].String(), func(doing string) { args[2].Invoke(doing) })
	}))
	select {}
}
