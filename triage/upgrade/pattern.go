package upgrade

import (
	"strings"
	"sync"
)

// rule rewrites the start of an op, from its name on.
//
// In old, `$x` stands for a value, `$T` for a type, and `$_a` for anything up
// to the token that follows it in the pattern. Such a hole may be empty. In new,
// each hole is filled with what it matched, or with what complete gives it.
type rule struct {
	says, old, new string
	// complete, if set, may fill holes, add ops or refuse the match.
	complete func(*match) bool
}

// match is a rule's pattern laid over the text.
type match struct {
	*round
	holes map[string]string
	// next is the token after the match.
	next int
	// added holds the ops to put first.
	added []string
}

// longestHole bounds the search for the end of a `$_a`, in tokens outside brackets.
const longestHole = 256

type compiledRule struct {
	*rule
	pattern *stream
}

// rulesByOp indexes rules by their first token, which is the op's name with or without quotes.
var rulesByOp = sync.OnceValue(func() map[string][]compiledRule {
	index := map[string][]compiledRule{}
	rules := opRules()
	for i := range rules {
		pattern := tokenize(rules[i].old)
		index[pattern.at(0)] = append(index[pattern.at(0)], compiledRule{&rules[i], pattern})
	}
	return index
})

func rewriteOp(r *round, i int) {
	if start := r.statementStart(i); start < i {
		r.defined[r.at(start)] = i
	}
	if strings.HasPrefix(r.opName(i), "tosa.") {
		rewriteTosa(r, i)
		return
	}
	for _, rule := range rulesByOp()[r.at(i)] {
		m := &match{round: r, holes: map[string]string{}, next: i}
		if m.lay(rule.pattern) && (rule.complete == nil || rule.complete(m)) {
			r.changeOp(i, m.next, m.added, m.fill(rule.new), rule.says)
			return
		}
	}
}

func (m *match) lay(pattern *stream) bool {
	for k := range pattern.tokens {
		want, first := pattern.at(k), m.next
		switch {
		case strings.HasPrefix(want, "$_"):
			for steps := 0; m.at(m.next) != pattern.at(k+1); steps++ {
				if steps == longestHole || m.next >= len(m.tokens) || strings.ContainsAny(m.at(m.next)[:1], ")]}") {
					return false
				}
				m.next = m.skip(m.next)
			}
		case want[0] == '$' && want[1] < 'a':
			if m.next = m.skipType(first); m.next == first {
				return false
			}
		case want[0] == '$' && m.is(first, valueToken), m.at(first) == want:
			m.next++
		default:
			return false
		}
		m.holes[want] = m.span(first, m.next)
	}
	return true
}

func (m *match) fill(template string) string {
	parts := strings.Split(template, "$")
	for i := 1; i < len(parts); i++ {
		length := 1
		if strings.HasPrefix(parts[i], "_") {
			length = 2
		}
		text, rest := m.holes["$"+parts[i][:length]], parts[i][length:]
		if text == "" {
			rest = strings.TrimPrefix(rest, " ")
		}
		parts[i] = text + rest
	}
	return strings.Join(parts, "")
}

// add puts an op before the matched one, and returns its result.
func (m *match) add(role, op string) string {
	name := m.fresh(role)
	m.added = append(m.added, name+" = "+op)
	return name
}

// set fills a hole. It returns true, which accepts the match.
func (m *match) set(hole, text string) bool {
	m.holes[hole] = text
	return true
}

func (m *match) shape(hole string) shaped { return m.shapeOf(m.holes[hole]) }

// before reports whether the token after the match is the given one.
func (m *match) before(token string) bool { return m.at(m.next) == token }
