package textfile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

const (
	// lowBitMask has the lowest bit of each byte set, so that lowBitMask*b repeats the byte b eight times.
	lowBitMask = 0x0101010101010101
	// highBitMask has the highest bit of each byte set.
	highBitMask = 0x8080808080808080

	maxInt64Digits     = 18      // every number of this many digits fits in an int64
	maxUint64Digits    = 19      // every number of this many digits fits in a uint64
	maxExponentDigits  = 6       // longer exponents are left to strconv
	exactMantissaLimit = 1 << 53 // every smaller integer is exactly representable as a float64
)

// loadWord returns text[offset:offset+8] as a little-endian word.
func loadWord(text string, offset int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[offset : offset+8]))
}

// isDigit reports whether c is an ASCII digit.
func isDigit(c byte) bool { return c-'0' <= 9 }

// ParseDigits parses a field that consists of 1 to 18 ASCII digits.
func ParseDigits(field string) (int64, bool) {
	value, end := accumulateDigits(0, field, 0)
	return int64(value), end == len(field) && end > 0 && end <= maxInt64Digits
}

// accumulateDigits computes value = 10·value + digit for each consecutive digit from text[offset]. It returns value,
// which may have overflowed, and the offset after the last digit.
func accumulateDigits(value uint64, text string, offset int) (uint64, int) {
	for ; offset < len(text) && text[offset]-'0' <= 9; offset++ {
		value = 10*value + uint64(text[offset]-'0')
	}
	return value, offset
}

// accumulateDigitWords is equivalent to [accumulateDigits], but processes eight bytes at a time, without a branch for
// each digit.
func accumulateDigitWords(value uint64, text string, offset int) (uint64, int) {
	for ; offset+8 <= len(text); offset += 8 {
		word := loadWord(text, offset) ^ lowBitMask*'0'
		count := bits.TrailingZeros64((word+lowBitMask*(0x80-10)|word)&highBitMask) / 8
		word <<= 64 - 8*uint(count) // Shift out the bytes after the digits, and shift in leading zeros.
		word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
		word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
		value = value*uint64(int64(powersOfTen[count])) + word*(10000<<32+1)>>32
		if count < 8 {
			return value, offset + count
		}
	}
	return accumulateDigits(value, text, offset)
}

// powersOfTen lists the powers of ten that are exactly representable as a float64.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
	1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// scanNumber parses [sign] digits [decimal digits] [e [sign] digits] from text[start]. It returns the correctly rounded
// value and the offset after the number, or the offset −1 if there is no finite number. It falls back to
// strconv.ParseFloat in the rare cases that its fast paths cannot round correctly; with strconv alone, `eigenlab pca`
// takes 1.6 to 2.1 times as long on a CSV file.
func scanNumber(text string, start int, decimal byte) (float64, int) {
	negative, digitsStart := scanSign(text, start)
	mantissa, end := accumulateDigits(0, text, digitsStart)
	digitCount := end - digitsStart
	exponent := 0
	if end < len(text) && text[end] == decimal {
		fractionStart := end + 1
		mantissa, end = accumulateDigitWords(mantissa, text, fractionStart)
		digitCount += end - fractionStart
		exponent = fractionStart - end
	}
	if digitCount == 0 {
		return 0, -1
	}
	if digitCount > maxUint64Digits { // The mantissa has not overflowed if the excess digits are leading zeros.
		for offset := digitsStart; offset < end && (text[offset] == '0' || text[offset] == decimal); offset++ {
			if text[offset] == '0' {
				digitCount--
			}
		}
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		negativeExponent, offset := scanSign(text, end+1)
		var power uint64
		power, end = accumulateDigits(0, text, offset)
		if end == offset {
			return 0, -1
		}
		if end > offset+maxExponentDigits { // power may have overflowed, so force the fallback to strconv.
			power = 0
			digitCount = math.MaxInt
		}
		exponent += int(power) * (1 - 2*negativeExponent)
	}
	var x float64
	ok := digitCount <= maxUint64Digits && exponent > -len(powersOfTen) && exponent < len(powersOfTen)
	switch {
	case !ok:
	case mantissa >= exactMantissaLimit:
		x, ok = scaleLongMantissa(mantissa, exponent)
	case exponent < 0: // Both operands are exact, so one operation rounds correctly (Clinger, 1990).
		x = float64(int64(mantissa)) / powersOfTen[-exponent]
	default:
		x = float64(int64(mantissa)) * powersOfTen[exponent]
	}
	if ok {
		return math.Float64frombits(math.Float64bits(x) | uint64(negative)<<63), end
	}
	x, err := strconv.ParseFloat(strings.Replace(text[start:end], ",", ".", 1), 64)
	if err != nil {
		return 0, -1
	}
	return x, end
}

// scanSign returns 1 if text[offset] is a minus sign and 0 otherwise, and the offset after an optional sign. Signs are
// unpredictable, so it is written to compile to conditional moves instead of branches.
func scanSign(text string, offset int) (negative, next int) {
	if offset == len(text) {
		return 0, offset
	}
	positive := 0
	if text[offset] == '-' {
		negative = 1
	}
	if text[offset] == '+' {
		positive = 1
	}
	return negative, offset + negative + positive
}

// scaleLongMantissa returns mantissa·10^exponent for mantissa ≥ 2^53. It divides the upper 53 bits by 10^−exponent, and
// corrects the quotient with the exact remainder and the lower 11 bits. It returns false if exponent > 0, or if the
// rounding error of the correction could change the result.
func scaleLongMantissa(mantissa uint64, exponent int) (float64, bool) {
	if exponent > 0 {
		return 0, false
	}
	const lowMask, relativeErrorBound = 1<<11 - 1, 0x1p-40
	high := float64(int64(mantissa>>11)) * (lowMask + 1)
	low := float64(int64(mantissa & lowMask))
	divisor := powersOfTen[-exponent]
	quotient := high / divisor
	correction := (math.FMA(-quotient, divisor, high) + low) / divisor
	x := quotient + correction*(1+relativeErrorBound)
	return x, x == quotient+correction*(1-relativeErrorBound)
}
