package zlib

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample mixes noise, skewed bytes that get long codes, and matches near and far.
func sample(r *rand.Rand, size int) []byte {
	data := make([]byte, 0, size)
	for len(data) < size {
		kind, from := r.IntN(4), r.IntN(len(data)+1)
		for i := range min(r.IntN(400), size-len(data)) {
			switch {
			case kind == 0:
				data = append(data, byte(r.Uint32()))
			case kind == 1 || from == len(data):
				data = append(data, byte(r.ExpFloat64()*3))
			default:
				data = append(data, data[min(from+i, len(data)-1)])
			}
		}
	}
	return data
}

const largestPiece = 200_000

func pieceSizes(r *rand.Rand) func() int {
	limit := []int{2, 20, 2000, largestPiece}[r.IntN(4)]
	return func() int { return r.IntN(limit) }
}

// inflateInPieces returns the output and the number of bytes consumed.
func inflateInPieces(z *Inflater, in, dictionary []byte, inSize, outSize func() int) (out []byte, consumed int, err error) {
	for buffer := make([]byte, largestPiece); !z.Finished() && err == nil; {
		room := buffer[:outSize()]
		var written, read int
		written, read, err = z.Inflate(room, in[consumed:min(consumed+inSize(), len(in))])
		out, consumed = append(out, room[:written]...), consumed+read
		switch {
		case z.NeedsDictionary() && !z.SetDictionary(dictionary):
			err = zlib.ErrDictionary
		case err == nil && !z.Finished() && consumed == len(in) && written < len(room):
			err = io.ErrUnexpectedEOF
		}
	}
	return out, consumed, err
}

func TestInflateInPieces(t *testing.T) {
	var z Inflater
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		data := sample(r, r.IntN(1<<r.IntN(19)))
		var dictionary []byte
		if seed%3 == 0 {
			dictionary = data[:len(data)/2]
		}
		var packed bytes.Buffer
		w, err := zlib.NewWriterLevelDict(&packed, r.IntN(12)-2, dictionary)
		require.NoError(t, err)
		_, err = w.Write(data)
		require.NoError(t, err)
		require.NoError(t, w.Close())

		z.Reset(false)
		size := pieceSizes(r)
		out, consumed, err := inflateInPieces(&z, append(packed.Bytes(), "what follows the stream"...), dictionary, size, pieceSizes(r))
		require.NoError(t, err, "seed %d", seed)
		require.True(t, bytes.Equal(data, out), "seed %d", seed)
		require.Equal(t, packed.Len(), consumed, "seed %d", seed)
		require.Equal(t, adler32.Checksum(data), z.Checksum(), "seed %d", seed)
	}
}

func TestInflateLeavesSpareRoomAlone(t *testing.T) {
	data := bytes.Repeat([]byte("a line that is long enough for a far match\n"), 50)
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, err := w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())

	var z Inflater
	z.Reset(false)
	out := make([]byte, 2*len(data))
	_, _, err = z.Inflate(out, append(packed.Bytes(), make([]byte, 16)...))
	require.NoError(t, err)
	require.Equal(t, append(data, make([]byte, len(data))...), out)
}

func TestDeflateInPieces(t *testing.T) {
	var compressors Compressors
	buffer := make([]byte, largestPiece)
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 2))
		data := sample(r, r.IntN(1<<r.IntN(19)))
		dictionary := data[:len(data)/2*r.IntN(2)]
		level := func() Level { return []Level{0, 1, 4, DefaultLevel, 7, BestLevel}[r.IntN(6)] }
		z := compressors.NewDeflater(level(), Strategy(r.IntN(3)), false)
		require.True(t, z.SetDictionary(dictionary))
		var packed []byte
		for rest, inSize, outSize := data, pieceSizes(r), pieceSizes(r); !z.Finished(); {
			room, in := buffer[:outSize()], rest[:min(inSize(), len(rest))]
			var written, read int
			switch rare := r.IntN(len(data)/max(len(in), 1)/4 + 4); {
			case len(rest) == 0:
				written, read = z.Deflate(room, in, Finish)
			case rare == 0:
				written, read, _ = z.SetLevel(level(), Strategy(r.IntN(3)), room, in)
			case rare == 1:
				written, read = z.Deflate(room, in, SyncFlush+Flush(r.IntN(2)))
			default:
				written, read = z.Deflate(room, in, NoFlush)
			}
			packed, rest = append(packed, room[:written]...), rest[read:]
		}
		reader, err := zlib.NewReaderDict(bytes.NewReader(packed), dictionary)
		require.NoError(t, err, "seed %d", seed)
		out, err := io.ReadAll(reader)
		require.NoError(t, err, "seed %d", seed)
		require.True(t, bytes.Equal(data, out), "seed %d", seed)
	}
}

func TestFlushIsNotRepeated(t *testing.T) {
	z, out := new(Compressors).NewDeflater(DefaultLevel, DefaultStrategy, true), make([]byte, 100)
	written, _ := z.Deflate(out, []byte("text"), SyncFlush)
	assert.Equal(t, []byte{0, 0, 0xff, 0xff}, out[written-4:written])
	written, _ = z.Deflate(out, nil, SyncFlush)
	assert.Zero(t, written)
}

func TestDataErrors(t *testing.T) {
	for stream, want := range map[string]DataError{
		"\x78\x00":                         "incorrect header check",
		"\x77\x85":                         "unknown compression method",
		"\x88\x1c":                         "invalid window size",
		"\x78\x9c\x07":                     "invalid block type",
		"\x78\x9c\x01\x01\x00\x01\x00":     "invalid stored block lengths",
		"\x78\x9c\xfd\x00\x00":             "too many length or distance symbols",
		"\x78\x9c\x03\x02\x00":             "invalid distance too far back",
		"\x78\x9c\x03\x00\x00\x00\x00\x02": "incorrect data check",
	} {
		var z Inflater
		z.Reset(false)
		_, _, err := z.Inflate(make([]byte, 10), []byte(stream))
		assert.Equal(t, want, err)
	}
}

// FuzzInflate checks that what the standard library expands comes out the same, and that nothing panics.
func FuzzInflate(f *testing.F) {
	for seed := range uint64(4) {
		out := make([]byte, 4000)
		written, _ := new(Compressors).NewDeflater(Level(seed*3), DefaultStrategy, true).Deflate(out, sample(rand.New(rand.NewPCG(seed, 3)), 900), Finish)
		f.Add(out[:written], uint16(seed*200))
	}
	f.Fuzz(func(t *testing.T, in []byte, piece uint16) {
		var z Inflater
		z.Reset(true)
		size := func() int { return int(piece) + 1 }
		out, _, err := inflateInPieces(&z, in, nil, size, size)
		if want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(in))); wantErr == nil && err == nil {
			require.True(t, bytes.Equal(want, out))
		} else if wantErr == nil {
			require.Equal(t, DataError("invalid code lengths set"), err, "only zlib refuses a code length code of one symbol")
		}
	})
}
