package harness

// Dataset is one edition of a public data set. Its files are used only if all of them are present, because identifiers
// from different editions must never be joined.
type Dataset struct {
	Files []DatasetFile
	Note  string // shown on every figure of this edition, such as "New York subset"
}

// DatasetFile is one file of a [Dataset]. A config refers to it as `dataset:NAME`.
type DatasetFile struct {
	Name string
	Path string // slash-separated, relative to the data directory
	// URL is the publisher's gzip file or zip archive. It is empty for a file that cannot be downloaded.
	URL string
	// Bytes and SHA256 describe the decompressed content, so they remain valid if the publisher compresses it again.
	Bytes  int64
	SHA256 string
}
