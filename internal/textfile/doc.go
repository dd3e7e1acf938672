// Package textfile reads delimited text files, and detects their compression, encoding and layout. Every text format of
// graphs and tables is read through it, in four steps:
//
//  1. [OpenFile] decompresses gzip, and rejects known formats that are neither text nor .npy.
//  2. [File.NewDelimitedReader] starts a goroutine that splits the text into chunks of complete lines. It infers the
//     separator, the header and each column's [Kind] from the first rows, which are called the sample.
//  3. [DelimitedReader.ReadBlock] returns one [Block] of rows at a time. Blocks may be split into fields concurrently.
//  4. [DecimalSeparator.ParseNumber] and [TimeParser] convert fields to numbers.
//
// Column indices start at 0, and line numbers at 1. Every error is an [inputerr.Error] that names the file and, where
// it is known, the line.
package textfile
