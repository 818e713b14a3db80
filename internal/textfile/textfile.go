// Package textfile reads files that someone else controls, without hanging on a FIFO or swallowing a huge one.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge comes with the start of a file that is longer than the limit.
var ErrTooLarge = errors.New("file is too large")

// Bytes returns the contents of a regular file of at most limit bytes.
func Bytes(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)))
	if err == nil && info.Size() > int64(limit) {
		err = fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
	}
	return data, err
}

// Read is Bytes for text that an editor saved, perhaps with a byte-order mark.
func Read(path string, limit int) ([]byte, error) {
	data, err := Bytes(path, limit)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// Decode turns the bytes of a saved file into UTF-8 without a byte-order mark.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
