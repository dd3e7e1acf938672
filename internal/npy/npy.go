// Package npy reads and writes arrays of real numbers in NumPy's .npy format.
//
// It is used instead of npyio, which does not validate the sizes in a header, accepts a truncated file as complete, and
// cannot write a matrix of bytes.
package npy

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Magic is the magic number at the start of every .npy file.
const Magic = "\x93NUMPY"

const (
	maxHeaderBytes  = 1 << 16
	maxElementCount = 1 << 50 // prevents products of sizes from overflowing an int

	// preambleBytes is the length of a version 1 preamble: Magic, a 2-byte version and a 2-byte header length. Later
	// versions have a 4-byte header length.
	preambleBytes = 10
	// dataAlignment divides the file offset of the first element, as the format requires.
	dataAlignment = 64
)

// Reader reads one array. Shape and IsFortranOrder are set before any element is read, so a caller can reject an array
// that is too large.
type Reader struct {
	Shape          []int
	IsFortranOrder bool // true if the first index varies fastest in the file

	source       io.Reader
	elementBytes int
	decode       func([]byte) float64
	buffer       []byte
}

// NewReader parses the .npy header at the start of source, and returns a Reader positioned at the first element.
func NewReader(source io.Reader) (*Reader, error) {
	header, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	descr := regexp.MustCompile(`'descr':\s*'([<>|=])([a-zA-Z])(\d*)[^']*'`).FindStringSubmatch(header)
	shape := regexp.MustCompile(`'shape':\s*\(([\d\s,L]*)\)`).FindStringSubmatch(header)
	if descr == nil || shape == nil {
		return nil, errors.New("the .npy header does not declare a scalar element type and a shape; " +
			"save a numeric array with numpy.save")
	}
	r := &Reader{source: source, IsFortranOrder: regexp.MustCompile(`'fortran_order':\s*True`).MatchString(header)}
	var order binary.ByteOrder = binary.LittleEndian
	if descr[1] == ">" {
		order = binary.BigEndian
	}
	typeCode := descr[2] + descr[3]
	r.decode = findDecoder(typeCode, order)
	if r.decode == nil {
		return nil, fmt.Errorf("the .npy array has type %s; expected a floating-point type, an integer type or bool", typeCode)
	}
	r.elementBytes, _ = strconv.Atoi(descr[3])
	elementCount := 1.0
	for _, field := range strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' }) {
		size, err := strconv.Atoi(field)
		elementCount *= max(float64(size), 1)
		if err != nil || elementCount > maxElementCount {
			return nil, fmt.Errorf("the .npy header declares the shape (%s), which exceeds the limit of %d elements",
				shape[1], maxElementCount)
		}
		r.Shape = append(r.Shape, size)
	}
	return r, nil
}

// readHeader validates the preamble of a .npy file and returns the header, which is a Python dictionary literal.
func readHeader(source io.Reader) (string, error) {
	var preamble [preambleBytes + 2]byte
	_, err := io.ReadFull(source, preamble[:preambleBytes])
	if err != nil || string(preamble[:len(Magic)]) != Magic {
		return "", errors.New("not a .npy file: the NumPy preamble is missing")
	}
	if version := preamble[6]; version > 1 { // the header length has 4 bytes instead of 2
		if _, err := io.ReadFull(source, preamble[preambleBytes:]); err != nil {
			return "", convertEOFError(err)
		}
	}
	headerBytes := binary.LittleEndian.Uint32(preamble[8:])
	if headerBytes > maxHeaderBytes {
		return "", fmt.Errorf("the .npy header length of %d bytes exceeds the limit of %d", headerBytes, maxHeaderBytes)
	}
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(source, header); err != nil {
		return "", convertEOFError(err)
	}
	return string(header), nil
}

// findDecoder returns the function that decodes one element of the NumPy type typeCode, such as "f8", or nil if the
// type is unsupported.
func findDecoder(typeCode string, order binary.ByteOrder) func([]byte) float64 {
	return map[string]func([]byte) float64{
		"f8": func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) },
		"f4": func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) },
		"f2": func(b []byte) float64 { return decodeHalf(order.Uint16(b)) },
		"i8": func(b []byte) float64 { return float64(int64(order.Uint64(b))) },
		"i4": func(b []byte) float64 { return float64(int32(order.Uint32(b))) },
		"i2": func(b []byte) float64 { return float64(int16(order.Uint16(b))) },
		"i1": func(b []byte) float64 { return float64(int8(b[0])) },
		"u8": func(b []byte) float64 { return float64(order.Uint64(b)) },
		"u4": func(b []byte) float64 { return float64(order.Uint32(b)) },
		"u2": func(b []byte) float64 { return float64(order.Uint16(b)) },
		"u1": func(b []byte) float64 { return float64(b[0]) },
		"b1": func(b []byte) float64 { return float64(b[0]) },
	}[typeCode]
}

// decodeHalf returns the value of an IEEE 754 number with a sign, 5 bits of exponent and 10 of fraction.
func decodeHalf(bits uint16) float64 {
	const fractionBits, maxExponent, bias = 10, 0x1f, 15
	exponent, fraction := int(bits>>fractionBits&maxExponent), float64(bits&(1<<fractionBits-1))
	magnitude := math.Ldexp(fraction+float64(min(exponent, 1)<<fractionBits), max(exponent, 1)-bias-fractionBits)
	if exponent == maxExponent {
		magnitude = map[bool]float64{true: math.Inf(1), false: math.NaN()}[fraction == 0]
	}
	return math.Copysign(magnitude, float64(int16(bits)))
}

// convertEOFError replaces an end-of-file error with one that reports a truncated file. It returns any other err
// unchanged.
func convertEOFError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the .npy file ends before the size that its header declares; it may be truncated")
	}
	return err
}

// CountElements returns the number of elements that the header declares: the product of Shape.
func (r *Reader) CountElements() int {
	elementCount := 1
	for _, size := range r.Shape {
		elementCount *= size
	}
	return elementCount
}

// AppendElements reads the next count elements, in file order, and appends them to dst. It grows dst in proportion to
// the data read so far, so a header that declares a huge shape cannot cause a huge allocation.
func (r *Reader) AppendElements(dst []float64, count int) ([]float64, error) {
	const (
		elementsPerRead = 1 << 13
		maxGrowthFactor = 8 // limits the capacity of dst relative to the elements read
	)
	if r.buffer == nil {
		r.buffer = make([]byte, elementsPerRead*r.elementBytes)
	}
	for end := len(dst) + count; len(dst) < end; {
		n := min(end-len(dst), elementsPerRead)
		if _, err := io.ReadFull(r.source, r.buffer[:n*r.elementBytes]); err != nil {
			return dst, convertEOFError(err)
		}
		if len(dst)+n > cap(dst) {
			capacity := max(min(end, maxGrowthFactor*(len(dst)+n)), 2*len(dst))
			dst = append(make([]float64, 0, capacity), dst...)
		}
		for i := range n {
			dst = append(dst, r.decode(r.buffer[i*r.elementBytes:]))
		}
	}
	return dst, nil
}

// ReadAll returns all elements in row-major order. It returns an error if the array has more than two dimensions.
func (r *Reader) ReadAll() ([]float64, error) {
	if len(r.Shape) > 2 {
		return nil, fmt.Errorf("the .npy array has %d dimensions; the limit is 2", len(r.Shape))
	}
	data, err := r.AppendElements(nil, r.CountElements())
	if err != nil || !r.IsFortranOrder || len(r.Shape) < 2 {
		return data, err
	}
	rowCount, columnCount := r.Shape[0], r.Shape[1]
	rowMajor := make([]float64, len(data))
	for k := range rowMajor {
		rowMajor[k] = data[k%columnCount*rowCount+k/columnCount]
	}
	return rowMajor, nil
}

// WriteArray writes data, which is in row-major order, to w as a version 1.0 .npy file that declares shape.
func WriteArray[T float64 | int64 | uint8](w io.Writer, shape []int, data []T) error {
	typeCode := "<f8"
	switch any(data).(type) {
	case []uint8:
		typeCode = "|u1"
	case []int64:
		typeCode = "<i8"
	}
	var shapeText string
	for _, size := range shape {
		shapeText += strconv.Itoa(size) + ", "
	}
	if len(shape) > 1 {
		shapeText = strings.TrimSuffix(shapeText, ", ")
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }",
		typeCode, strings.TrimSpace(shapeText))
	header += strings.Repeat(" ", dataAlignment-1-(preambleBytes+len(header))%dataAlignment) + "\n"
	preamble := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(header)))
	out := bufio.NewWriter(w) // Flush returns the first write error
	_, _ = out.Write(append(preamble, header...))
	const elementsPerWrite = 1 << 16 // limits the buffer that binary.Write allocates
	for len(data) > 0 {
		n := min(len(data), elementsPerWrite)
		_ = binary.Write(out, binary.LittleEndian, data[:n])
		data = data[n:]
	}
	return out.Flush()
}
