package textfile

// AreDistinct reports whether values contains no duplicate.
func AreDistinct(values []string) bool { return countDistinct(values) == len(values) }

func countDistinct(values []string) int {
	seen := make(map[string]struct{}, len(values))
	for _, value := range values {
		seen[value] = struct{}{}
	}
	return len(seen)
}

// IsIndexSequence reports whether values is not empty and equals 0, 1, 2, … or 1, 2, 3, ….
func IsIndexSequence(values []string) bool {
	if len(values) == 0 {
		return false
	}
	start, _ := DecimalPoint.ParseNumber(values[0])
	for i, value := range values {
		if x, ok := DecimalPoint.ParseNumber(value); !ok || x != start+float64(i) {
			return false
		}
	}
	return start == 0 || start == 1
}

// countNonEmpty returns the number of fields that are not the empty string.
func countNonEmpty(fields []string) int {
	count := 0
	for _, field := range fields {
		if field != "" {
			count++
		}
	}
	return count
}

func areAllEmpty(fields []string) bool {
	for _, field := range fields {
		if field != "" {
			return false
		}
	}
	return true
}

// AppendDoubling appends value to values, and doubles the capacity when it is exhausted. For slices of millions of
// elements, the built-in append grows the capacity by a quarter, and so copies four times as much.
func AppendDoubling[T any](values []T, value T) []T {
	if len(values) == cap(values) {
		const minCapacity = 16
		values = append(make([]T, 0, 2*len(values)+minCapacity), values...)
	}
	return append(values, value)
}
