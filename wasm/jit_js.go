package main

import (
	"errors"
	"syscall/js"

	"mlirplay/jit"
)

// compiled is a program that the browser has turned into machine code.
type compiled struct {
	exports   js.Value
	callbacks []js.Func
}

// catchThrown turns an exception of JavaScript's into an error.
func catchThrown(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case js.Error:
		*err = errors.New(thrown.Get("message").String())
	default:
		panic(thrown)
	}
}

// browserEngine implements jit.Engine. Only a worker may compile without waiting, as this does.
func browserEngine(binary []byte, host *jit.Host) (_ jit.Instance, err error) {
	defer catchThrown(&err)
	c := new(compiled)
	callback := func(call func(args []js.Value) any) js.Func {
		f := js.FuncOf(func(_ js.Value, args []js.Value) any { return call(args) })
		c.callbacks = append(c.callbacks, f)
		return f
	}
	imports := map[string]any{"math": js.Global().Get("Math"), "host": map[string]any{
		"send": callback(func(args []js.Value) any {
			host.Send(uint32(args[0].Int()), uint32(args[1].Int()))
			return nil
		}),
		"run":     callback(func(args []js.Value) any { return host.Run(uint32(args[0].Int())) }),
		"receive": callback(func([]js.Value) any { return host.Receive() }),
	}}
	bytes, wasm := js.Global().Get("Uint8Array").New(len(binary)), js.Global().Get("WebAssembly")
	js.CopyBytesToJS(bytes, binary)
	c.exports = wasm.Get("Instance").New(wasm.Get("Module").New(bytes), imports).Get("exports")
	return c, nil
}

func (c *compiled) Call(name string) (result int32, err error) {
	defer catchThrown(&err)
	if value := c.exports.Call(name); value.Type() == js.TypeNumber {
		result = int32(value.Int())
	}
	return result, nil
}

func (c *compiled) view() js.Value {
	return js.Global().Get("Uint8Array").New(c.exports.Get("memory").Get("buffer"))
}

func (c *compiled) Memory() []byte {
	bytes := make([]byte, c.view().Length())
	js.CopyBytesToGo(bytes, c.view())
	return bytes
}

func (c *compiled) SetMemory(bytes []byte) { js.CopyBytesToJS(c.view(), bytes) }

func (c *compiled) Close() {
	for _, f := range c.callbacks {
		f.Release()
	}
}
