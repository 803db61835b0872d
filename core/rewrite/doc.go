// Package rewrite owns the ways in which IR changes: the rewriter, folding,
// patterns, and the two drivers that apply them.
//
// The greedy driver rewrites until nothing more applies. The conversion driver
// visits each op once, and changes types as it goes. Both visit ops, and place
// constants and casts, in the order in which MLIR does, since that order shows
// in the output.
//
// A pattern that meets IR it must refuse with an error panics with a
// *diag.Error, which the pass manager catches.
package rewrite
