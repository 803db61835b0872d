// Package ods holds the op table and the one engine that parses, prints and
// verifies ops, types and attributes from it.
//
// # The table
//
// Package gen writes one file per dialect. Each line is a name and a term: an
// op, a "!type", an "#attribute", or a numbered "@n" that other lines share.
// A dialect is indexed when it is first used, and a line is decoded when its
// definition is first looked up. Conditions are terms over the functions in
// functions.go; `?` stands for one that the generator could not translate, and
// never fails.
//
// # What a dialect package adds
//
// Whatever a dialect's Define function sets takes the place of the table's:
//
//   - asm.ParseHook and asm.PrintHook, or their data forms, where the table
//     says `custom`, or else a FormatHook;
//   - AddDirective for each custom<Name>(...) in a format, and for each
//     parameter with a syntax of its own, as "mnemonic:parameter";
//   - InferHook where a format leaves result types out, and no constraint gives them;
//   - Supply for each `supplied` function in a condition;
//   - ir.VerifyHook and ir.VerifyRegionsHook where the table says `verifier`;
//   - AmendHook, to adjust a decoded definition, or to treat all the ops that
//     have some interface alike.
//
// An op whose syntax is incomplete is read and printed in generic form only.
// Gaps lists what a dialect still lacks: `go run ./core/dialect/gaps NAME`.
package ods
