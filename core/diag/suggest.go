package diag

import "iter"

// DidYouMean returns "; did you mean 'x'?" for the candidate nearest to a
// misspelt word, or "" if none is near.
func DidYouMean(word string, candidates iter.Seq[string]) string {
	best, bestDistance := "", min(len(word)/3, 4)+1
	for candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > bestDistance {
			continue
		}
		distance := editDistance(word, candidate)
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean '" + best + "'?"
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
