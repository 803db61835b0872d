// Package interp is the engine of the reference interpreter: values, memory,
// control flow and reports. It knows no ops. Each package below it gives one
// dialect its meaning as a table of Rules, and package all joins them.
//
// A function is resolved once, when first called, to numbered slots and one
// closure per op. A run stops by panicking with a *diag.Error, which
// Language.Run returns. The IR is only read.
package interp
