package npy

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	npyio "codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

func readArray(data []byte) ([]int, []float64, error) {
	r, err := NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	values, err := r.ReadAll()
	return r.Shape, values, err
}

func buildFile(header, data string) []byte {
	return []byte(Magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data)
}

func TestReaderReadsNpyioOutput(t *testing.T) {
	expected := []float64{1, 0, 3, 100}
	for _, array := range []any{
		mat.NewDense(2, 2, expected),
		[]float32{1, 0, 3, 100}, []int64{1, 0, 3, 100}, []int16{1, 0, 3, 100}, []uint8{1, 0, 3, 100},
	} {
		var out bytes.Buffer
		if err := npyio.Write(&out, array); err != nil {
			t.Fatal(err)
		}
		if _, actual, err := readArray(out.Bytes()); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("%T: actual %v with error %v, expected %v", array, actual, err, expected)
		}
	}
}

func TestNpyioReadsWriteArrayOutput(t *testing.T) {
	var out bytes.Buffer
	expected := mat.NewDense(2, 3, []float64{1, -2, 3e-300, 4, 5, 6})
	if err := WriteArray(&out, []int{2, 3}, expected.RawMatrix().Data); err != nil {
		t.Fatal(err)
	}
	var actual mat.Dense
	if err := npyio.Read(&out, &actual); err != nil || !mat.Equal(&actual, expected) {
		t.Errorf("actual %v with error %v, expected %v", actual, err, expected)
	}
}

func TestFortranOrderAndBigEndian(t *testing.T) {
	const header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n"
	shape, actual, err := readArray(buildFile(header, "\x00\x01\x00\x04\x00\x02\x00\x05\x00\x03\xff\xfa"))
	if err != nil || !slices.Equal(shape, []int{2, 3}) || !slices.Equal(actual, []float64{1, 2, 3, 4, 5, -6}) {
		t.Errorf("actual shape %v, values %v, error %v", shape, actual, err)
	}
}

func TestReaderRejectsInvalidHeaders(t *testing.T) {
	for header, expected := range map[string]string{
		"{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000, 1000), }":    "ends before",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (99999999999, 9999999) }": "exceeds the limit",
		"{'descr': '|O', 'fortran_order': False, 'shape': (1,), }":                   "type O",
		"{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1,), }":         "scalar element type",
	} {
		if _, _, err := readArray(buildFile(header, "12345678")); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual error %v, expected one that contains %q", header, err, expected)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(buildFile("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }\n", "abcd"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, values, err := readArray(data); err == nil && len(values) > len(data) {
			t.Errorf("decoded %d values from only %d bytes", len(values), len(data))
		}
	})
}
