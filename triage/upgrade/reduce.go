package upgrade

import "strings"

// reduction is an old scf.reduce, of one value, which could stand anywhere in
// the body of its scf.parallel.
type reduction struct {
	first, end        int
	value, typ, block string
}

// mergeReductions gives the scf.parallel at token i today's terminator: one
// scf.reduce with a region for each result.
func mergeReductions(r *round, i int) {
	if r.opName(i) != "scf.parallel" {
		return
	}
	body := r.parallelBody(i)
	if body < 0 {
		return
	}
	closer := r.skip(body) - 1
	var reductions []reduction
	yield := closer
	for k := body + 1; k < closer; k = r.skip(k) {
		if found, ok := r.oldReduction(k); ok {
			reductions = append(reductions, found)
		} else if r.opName(k) == "scf.yield" {
			yield = k
		}
	}
	// Today's generic form of one reduction is the old one, without the yield.
	if yield == closer && (len(reductions) == 0 || r.is(reductions[0].first, stringToken)) {
		return
	}
	const says = "ended scf.parallel in one scf.reduce"
	if len(reductions) == 0 {
		r.replace(yield, closer, "scf.reduce")
		r.list(yield, says, r.span(yield, closer), "scf.reduce")
		return
	}
	last := reductions[len(reductions)-1]
	var values, types, blocks []string
	for _, each := range reductions {
		values, types, blocks = append(values, each.value), append(types, each.typ), append(blocks, each.block)
		if each != last {
			blocks[len(blocks)-1] = tokenize(each.block).flat()
			r.replace(each.first, each.end, "")
		}
	}
	text := "scf.reduce(" + commas(values) + " : " + commas(types) + ") " + commas(blocks)
	if last.end == yield {
		r.replace(last.first, closer, text)
	} else {
		r.replace(last.first, last.end, "")
		r.replace(yield, closer, text)
	}
	r.list(last.first, says, r.span(reductions[0].first, closer), text)
}

// parallelBody returns the brace that opens the loop's body, or -1.
func (r *round) parallelBody(i int) int {
	generic := r.is(i, stringToken)
	for k, steps := i+1, 0; steps < 32; k, steps = r.skip(k), steps+1 {
		switch {
		case generic && r.at(k) == "(" && r.opens(k+1, "{"):
			return k + 1
		case !generic && r.opens(k, "{"):
			return k
		}
	}
	return -1
}

func (r *round) oldReduction(i int) (reduction, bool) {
	if r.opName(i) != "scf.reduce" {
		return reduction{}, false
	}
	pattern := `scf.reduce($x) : $T {$_b}`
	if r.is(i, stringToken) {
		pattern = `"scf.reduce"($x) ({$_b}) : ($T) -> ()`
	}
	m := &match{round: r, holes: map[string]string{}, next: i}
	if !m.lay(tokenize(pattern)) {
		return reduction{}, false
	}
	brace := i
	for r.at(brace) != "{" {
		brace++
	}
	block := r.span(brace, r.skip(brace))
	if strings.HasPrefix(r.at(m.next), "loc") && r.opens(m.next+1, "(") {
		m.next = r.skip(m.next + 1)
	}
	return reduction{i, m.next, m.holes["$x"], m.holes["$T"], block}, true
}
