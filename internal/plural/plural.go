// Package plural words counts.
package plural

import "fmt"

// Of returns a number with its noun.
func Of(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
