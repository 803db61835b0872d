// Package ir owns MLIR's data structures: operations, values, blocks and
// regions; types, attributes and locations; the definitions that describe
// them; and the rules that every dialect shares (dominance, symbols, effects).
//
// Types and attributes are immutable and interned for the whole process, so
// == compares them and no context is passed around. A slice that an accessor
// returns is a view, which callers must not change.
//
// Definitions come from the table in package ods. Importing package dialect
// installs them.
package ir
