package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	sampleText  = "\x00zip\x00compact-cp\x00(L;)V\x00p\x00C\x00"
	sampleName  = "a/\U0001F600"
	sampleClass = "12345678\x00\x03\x01\x00\x01p\x01\x00\x08(Lp/C;)Vrest"
)

// sampleImage builds a small image with a resource of each kind.
func sampleImage(order binary.AppendByteOrder) []byte {
	compressed := func(method uint32, size int, body []byte) []byte {
		header := order.AppendUint64(order.AppendUint64(order.AppendUint32(nil, compressedMagic), uint64(len(body))), uint64(size))
		return append(append(order.AppendUint32(order.AppendUint32(header, method), 0), 1), body...)
	}
	shared := compressed(5, len(sampleClass), []byte("12345678\x00\x03\x17\xb6\x19\xb0\xa2\xb6\xb8rest"))
	var zipped bytes.Buffer
	w := zlib.NewWriter(&zipped)
	_, _ = w.Write(shared)
	_ = w.Close()
	resources := []struct {
		module, base string
		data         []byte
		size         int // if compressed
	}{
		{"p", "module-info.class", []byte("info"), 0},
		{"p", sampleName, shared, len(sampleClass)},
		{"p", "both", compressed(1, len(shared), zipped.Bytes()), len(sampleClass)},
		{"", "/modules", order.AppendUint32(nil, 0), 0},
		{"packages", "a", order.AppendUint32(order.AppendUint32(nil, 0), 22), 0},
	}

	const slots = 33 // enough for these names not to collide
	var redirects, offsets [slots]uint32
	var attributes, content []byte
	text := []byte(sampleText)
	intern := func(s string) int {
		defer func() { text = append(appendModifiedUTF8(text, s), 0) }()
		return len(text)
	}
	for _, r := range resources {
		name := r.base
		if r.module != "" {
			name = "/" + r.module + "/" + name
		}
		slot := imageHash(appendModifiedUTF8(nil, name), imageHashPrime) % slots
		redirects[slot], offsets[slot] = ^slot, uint32(len(attributes))
		values := [attributeCount]int{attributeModule: intern(r.module), attributeBase: intern(r.base), attributeOffset: len(content), attributeSize: len(r.data)}
		if r.size != 0 {
			values[attributeCompressed], values[attributeSize] = len(r.data), r.size
		}
		for kind := attributeModule; kind < attributeCount; kind++ {
			attributes = append(attributes, byte(kind<<3), byte(values[kind]))
		}
		attributes, content = append(attributes, 0), append(content, r.data...)
	}
	var image []byte
	words := []uint32{imageMagic, imageVersion, 0, slots, slots, uint32(len(attributes)), uint32(len(text))}
	for _, word := range append(append(words, redirects[:]...), offsets[:]...) {
		image = order.AppendUint32(image, word)
	}
	return append(append(append(image, attributes...), text...), content...)
}

func openImageBytes(data []byte) (*Image, error) {
	return openImage(fstest.MapFS{"modules": {Data: data}}, "modules", "modules")
}

func TestImagesOfEitherByteOrder(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		image, err := openImageBytes(sampleImage(order))
		require.NoError(t, err)
		module, _ := image.ModuleOf("a")
		s, ok := image.Module(module)
		require.True(t, ok)
		for _, name := range []string{sampleName, "both"} {
			data, err := s.ReadFile(name)
			require.NoError(t, err)
			assert.Equal(t, sampleClass, string(data))
		}
		entries, err := s.Entries()
		require.NoError(t, err)
		assert.Equal(t, sampleName, entries[0].Name())
	}
}

func FuzzImage(f *testing.F) {
	f.Add(sampleImage(binary.LittleEndian))
	f.Add(sampleImage(binary.BigEndian))
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := openImageBytes(data)
		if err != nil {
			return
		}
		module, _ := image.ModuleOf("a")
		for _, name := range append(image.Modules(), module, "p") {
			s, ok := image.Module(name)
			if !ok {
				continue
			}
			entries, err := s.Entries()
			require.NoError(t, err)
			for _, e := range entries {
				if content, err := e.Read(); err == nil {
					require.Len(t, content, int(e.Size()))
				}
			}
		}
	})
}
