package diag

import "strconv"

// Plural returns "1 noun" or "n nouns".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}
