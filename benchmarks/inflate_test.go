package benchmarks

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/zlib"
)

// BenchmarkInflate expands the classes of java.sql and java.xml, compressed as the jar tool does it. Each contestant reuses its state.
func BenchmarkInflate(b *testing.B) {
	type class struct{ packed, room []byte }
	var classes []class
	deflater, buffer := new(zlib.Compressors).NewDeflater(zlib.DefaultLevel, zlib.DefaultStrategy, true), make([]byte, 1<<20)
	for _, name := range []string{"java.sql", "java.xml"} {
		module, _ := testjdk.Default(b).Image(b).Module(name)
		entries, err := module.Entries()
		require.NoError(b, err)
		for _, e := range entries {
			if strings.HasSuffix(e.Name(), ".class") {
				data, err := e.Read()
				require.NoError(b, err)
				deflater.Reset()
				written, _ := deflater.Deflate(buffer, data, zlib.Finish)
				classes = append(classes, class{bytes.Clone(buffer[:written]), buffer[:len(data)]})
			}
		}
	}
	run := func(name string, inflate func(class) (int, error)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				c := classes[i%len(classes)]
				if written, err := inflate(c); err != nil || written != len(c.room) {
					b.Fatal(written, err)
				}
			}
		})
	}
	var ours zlib.Inflater
	run("gojvm", func(c class) (int, error) {
		ours.Reset(true)
		written, _, err := ours.Inflate(c.room, c.packed)
		return written, err
	})
	var input bytes.Reader
	theirs := flate.NewReader(&input)
	run("klauspost", func(c class) (int, error) {
		input.Reset(c.packed)
		if err := theirs.(flate.Resetter).Reset(&input, nil); err != nil {
			return 0, err
		}
		return io.ReadFull(theirs, c.room)
	})
}
