// Package decimal formats numbers as the shortest text that parses back to the same value.
package decimal

import (
	"math"
	"strconv"
)

// AppendCanonical appends the canonical text of x to dst. The text is hashed into seeds and identities, so its format
// must not change.
func AppendCanonical(dst []byte, x float64) []byte {
	// A number whose magnitude is outside this interval is written with an exponent.
	const minFixedPoint, maxFixedPoint = 1e-4, 1e15
	switch magnitude := math.Abs(x); {
	case x == 0: // including −0
		return append(dst, '0')
	case magnitude >= minFixedPoint && magnitude < maxFixedPoint:
		return strconv.AppendFloat(dst, x, 'f', -1, 64)
	default:
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
}
