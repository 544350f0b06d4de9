package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"slices"
	"time"
)

// archive puts the files in one folder, named as the archive is. Nothing in it depends on the clock or the user.
func (b build) archive(content files) (name string, data []byte, err error) {
	var out bytes.Buffer
	folder := b.command + "_" + b.os + "_" + b.arch
	if b.os == "windows" {
		err = writeZip(&out, folder, content)
		return folder + ".zip", out.Bytes(), err
	}
	err = writeTar(&out, folder, content, b.executable())
	return folder + ".tar.gz", out.Bytes(), err
}

var fileDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func writeZip(out io.Writer, folder string, content files) error {
	w := zip.NewWriter(out)
	for _, path := range slices.Sorted(maps.Keys(content)) {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: folder + "/" + path, Method: zip.Deflate, Modified: fileDate})
		if err != nil {
			return err
		}
		if _, err := entry.Write(content[path]); err != nil {
			return err
		}
	}
	return w.Close()
}

func writeTar(out io.Writer, folder string, content files, executable string) error {
	compressed := gzip.NewWriter(out)
	w := tar.NewWriter(compressed)
	for _, path := range slices.Sorted(maps.Keys(content)) {
		header := &tar.Header{Name: folder + "/" + path, Mode: 0o644, Size: int64(len(content[path])), ModTime: fileDate}
		if path == executable {
			header.Mode = 0o755
		}
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		if _, err := w.Write(content[path]); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), compressed.Close())
}
