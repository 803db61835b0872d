// Package asm owns MLIR's textual form: it reads it with Parse and writes it
// with Print, byte for byte as mlir-opt 22 does.
//
// Builtin types and attributes and the generic form of ops are built in. All
// other syntax comes from the hooks in hooks.go, which get a Parser or a
// Printer. A Parser stops at the first fault by panicking with a *diag.Error,
// which Parse returns, so a hook has no errors to pass along.
package asm
