package asm

import "mlirplay/core/diag"

// The limits on what is read. Input past one is refused with diag.Limit.
const (
	// MaxInput is the most bytes in a text.
	MaxInput = 1 << 30
	// MaxAliasGrowth is how many bytes longer than the whole text an alias may be
	// when the aliases in it are written out.
	MaxAliasGrowth = 1 << 24
	// MaxDepth is how deeply regions, types, attributes and affine expressions
	// may nest, counting through aliases.
	MaxDepth = 1000
	// MaxDenseBytes is the most data in one dense attribute. A splat holds one
	// element, whatever its shape.
	MaxDenseBytes = 1 << 30
	// MaxNumberBits is the width of the widest integer constant.
	MaxNumberBits = 1 << 16
	// MaxAffineOperators is the most operators in one affine expression.
	MaxAffineOperators = 10000
	// maxScalableRank is how many dimensions ir.Type can mark as scalable.
	maxScalableRank = 64
)

func (p *Parser) limit(what string, n, most int) {
	if n > most {
		panic(diag.New(diag.Limit, p.Pos(), "%s is over the limit of %d", what, most))
	}
}

// Enter notes one more level of nesting, until Leave. Custom syntax calls the
// pair if it recurses by itself, and not through Type, Attr or Region.
func (p *Parser) Enter() {
	p.depth++
	p.reach(p.depth)
}

// Leave undoes Enter.
func (p *Parser) Leave() { p.depth-- }

func (p *Parser) reach(depth int) {
	if depth > p.deepest {
		p.deepest = depth
		p.limit("the depth of nesting", depth, MaxDepth)
	}
}
