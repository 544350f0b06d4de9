package relocate

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"

	"github.com/gojvm/gojvm/classfile"
)

const (
	compression = 5
	// batchSize bounds the content in memory. A larger resource is streamed.
	batchSize = 16 << 20
)

// A packed file is ready to be written.
type packed struct {
	header *zip.FileHeader
	data   []byte
	note   string
	err    error
}

func (f *file) isStreamed() bool { return f.isCopied() && !f.isClass() && f.entry.Size() > batchSize }

// header gives every entry the same date, so that the bytes depend on the content alone. Classes are
// two seconds younger, since Clojure ignores a class that is not newer than its source.
func (f *file) header() *zip.FileHeader {
	const (
		february1980 = 2<<5 | 1 // in MS-DOS form, which has no time zone
		utf8Names    = 1 << 11
		version      = 20
	)
	h := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Flags: utf8Names, CreatorVersion: version, ReaderVersion: version}
	h.ModifiedDate = february1980 //nolint:staticcheck // CreateRaw ignores Modified
	if f.isClass() {
		h.ModifiedTime = 1 //nolint:staticcheck // as above
	}
	return h
}

// Write writes the jar.
func (j *Job) Write(ctx context.Context, out io.Writer) error {
	buffered := bufio.NewWriterSize(out, 1<<20)
	w := zip.NewWriter(buffered)
	w.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, compression) })
	packers := make([]packer, runtime.GOMAXPROCS(0))
	for rest := j.files; len(rest) > 0; {
		count := 0
		for size := int64(0); count < len(rest) && size < batchSize; count++ {
			if rest[count].isCopied() {
				size += rest[count].entry.Size()
			}
		}
		for i, p := range j.packAll(packers, rest[:count]) {
			if p.note != "" {
				j.Notes = append(j.Notes, p.note)
			}
			if err := errors.Join(p.err, context.Cause(ctx)); err != nil {
				return err
			}
			if err := writeEntry(w, rest[i], p); err != nil {
				return err
			}
		}
		rest = rest[count:]
	}
	return errors.Join(w.Close(), buffered.Flush())
}

func writeEntry(w *zip.Writer, f *file, p packed) error {
	if !f.isStreamed() {
		to, err := w.CreateRaw(p.header)
		if err == nil && len(p.data) > 0 {
			_, err = to.Write(p.data)
		}
		return err
	}
	to, err := w.CreateHeader(f.header())
	if err != nil {
		return err
	}
	from, err := f.entry.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if _, err := io.CopyN(to, from, f.entry.Size()); err != nil {
		return fmt.Errorf("%s: %w", f.entry.Location(), err)
	}
	return nil
}

// packAll packs files on every core.
func (j *Job) packAll(packers []packer, files []*file) []packed {
	results := make([]packed, len(files))
	var next atomic.Int64
	var group sync.WaitGroup
	for n := range packers {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files); i = int(next.Add(1)) - 1 {
				if !files[i].isStreamed() {
					results[i] = packers[n].pack(j, files[i])
				}
			}
		})
	}
	group.Wait()
	return results
}

// A packer has the buffers of one core.
type packer struct {
	compressor *flate.Writer
	input      []byte
	output     bytes.Buffer
}

func (k *packer) pack(j *Job, f *file) (p packed) {
	content := f.content
	if f.isCopied() {
		if k.input, p.err = f.entry.AppendTo(k.input[:0]); p.err != nil {
			return p
		}
		content = k.input
	}
	if f.isClass() {
		if content, p.note, p.err = j.remap(f, content); p.err != nil {
			return packed{err: fmt.Errorf("%s: %w", f.entry.Location(), p.err)}
		}
	}
	p.header = f.header()
	if len(content) == 0 {
		p.header.Method = zip.Store
		return p
	}
	if k.output.Reset(); k.compressor == nil {
		k.compressor, _ = flate.NewWriter(nil, compression) // the level is valid
	}
	k.compressor.Reset(&k.output)
	_, _ = k.compressor.Write(content) // a bytes.Buffer does not fail
	_ = k.compressor.Close()
	p.data = bytes.Clone(k.output.Bytes())
	p.header.CRC32, p.header.UncompressedSize64, p.header.CompressedSize64 = crc32.ChecksumIEEE(content), uint64(len(content)), uint64(len(p.data))
	return p
}

func (j *Job) remap(f *file, data []byte) (renamed []byte, note string, err error) {
	class, err := classfile.Parse(data)
	if err != nil {
		return nil, "", err
	}
	name := j.remapper.ClassName(class.Name())
	if _, place := cutVersion(f.name); name != class.Name() && strings.TrimSuffix(place, ".class") != classfile.DecodeString(name) {
		note = fmt.Sprintf("%s holds %s, so its path does not follow its new name", f.entry.Location(), classfile.BinaryName(class.Name()))
	}
	renamed, err = j.remapper.Remap(class)
	return renamed, note, err
}
