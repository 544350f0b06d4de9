package pack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/gojvm/gojvm/classfile"
)

// This file writes lib/modules, in the format that package classpath reads and describes.
const (
	imageMagic, imageVersion = 0xCAFEDADA, 1 << 16
	compressedMagic          = 0xCAFEFAFA
	hashPrime                = 0x01000193
)

var order = binary.LittleEndian // that of amd64 and arm64

// A resource is a file of a module, or one of the folders through which jrt:/ lists them.
type resource struct {
	module, parent, base, extension string
	size, compressedSize            int64
	content                         func() ([]byte, error) // asked once the locations are known
	location                        uint32
}

func (r *resource) fullName() (name string) {
	if r.module != "" {
		name = "/" + r.module + "/"
	}
	if r.parent != "" {
		name += r.parent + "/"
	}
	if name += r.base; r.extension != "" {
		name += "." + r.extension
	}
	return classfile.EncodeString(name)
}

type imageWriter struct {
	resources []*resource
	children  map[string][]*resource     // by the folder's full name
	packages  map[string]map[string]bool // by package and module: whether it has files there
	strings   []byte
	offsets   map[string]uint32
	deflater  *zlib.Writer
}

func newImageWriter() *imageWriter {
	w := &imageWriter{children: map[string][]*resource{}, packages: map[string]map[string]bool{}, offsets: map[string]uint32{}, deflater: zlib.NewWriter(nil)}
	w.text("")
	return w
}

// text returns a string's offset in the index.
func (w *imageWriter) text(s string) uint32 {
	offset, ok := w.offsets[s]
	if !ok {
		offset = uint32(len(w.strings))
		w.offsets[s], w.strings = offset, append(append(w.strings, classfile.EncodeString(s)...), 0)
	}
	return offset
}

func (w *imageWriter) add(module, name string, size int64, content func() ([]byte, error)) *resource {
	parent, file := path.Split(name)
	r := &resource{module: module, parent: strings.TrimSuffix(parent, "/"), base: file, size: size, content: content}
	if extension := path.Ext(file); len(extension) > 1 {
		r.base, r.extension = strings.TrimSuffix(file, extension), extension[1:]
	}
	w.list(path.Join("/modules", module, parent), r)
	for folder := r.parent; folder != "" && folder != "." && !strings.HasPrefix(folder, "META-INF"); folder = path.Dir(folder) {
		pkg := classfile.BinaryName(folder)
		if w.packages[pkg] == nil {
			w.packages[pkg] = map[string]bool{}
		}
		w.packages[pkg][module] = w.packages[pkg][module] || folder == r.parent
	}
	return r
}

func (w *imageWriter) addCompressed(module, name string, data []byte) error {
	var body bytes.Buffer
	w.deflater.Reset(&body)
	_, err := w.deflater.Write(data)
	if err := cmp.Or(err, w.deflater.Close()); err != nil {
		return err
	}
	const noSettings, isLastLayer = math.MaxUint32, 1
	stored := order.AppendUint64(order.AppendUint64(order.AppendUint32(nil, compressedMagic), uint64(body.Len())), uint64(len(data)))
	stored = slices.Concat(order.AppendUint32(order.AppendUint32(stored, w.text("zip")), noSettings), []byte{isLastLayer}, body.Bytes())
	w.add(module, name, int64(len(data)), func() ([]byte, error) { return stored, nil }).compressedSize = int64(len(stored))
	return nil
}

// list puts a resource in the image and in a folder, which it makes if need be.
func (w *imageWriter) list(folder string, r *resource) {
	if w.children[folder] == nil {
		made := &resource{base: folder, content: func() (locations []byte, _ error) {
			for _, child := range w.children[folder] {
				locations = order.AppendUint32(locations, child.location)
			}
			return locations, nil
		}}
		if module, base, isBelow := strings.Cut(folder[1:], "/"); isBelow {
			made.module, made.base = module, base
			w.list(path.Dir(folder), made)
		} else {
			w.resources = append(w.resources, made)
		}
	}
	w.children[folder], w.resources = append(w.children[folder], r), append(w.resources, r)
}

// addPackages lists, for each package, pairs of whether it is empty in a module, and that module.
func (w *imageWriter) addPackages() {
	for _, pkg := range slices.Sorted(maps.Keys(w.packages)) {
		var withFiles, empty []byte
		for _, module := range slices.Sorted(maps.Keys(w.packages[pkg])) {
			if w.packages[pkg][module] {
				withFiles = order.AppendUint32(order.AppendUint32(withFiles, 0), w.text(module))
			} else {
				empty = order.AppendUint32(order.AppendUint32(empty, 1), w.text(module))
			}
		}
		pairs := append(withFiles, empty...)
		w.list("/packages", &resource{module: "packages", base: pkg, size: int64(len(pairs)), content: func() ([]byte, error) { return pairs, nil }})
	}
}

// locate encodes each resource's attributes. Offset zero is for the empty slots.
func (w *imageWriter) locate() []byte {
	attributes, offset := []byte{0}, int64(0)
	for _, r := range w.resources {
		if children, isFolder := w.children[r.fullName()]; isFolder {
			r.size = 4 * int64(len(children))
		}
		r.location = uint32(len(attributes))
		for i, value := range []uint64{
			uint64(w.text(r.module)), uint64(w.text(r.parent)), uint64(w.text(r.base)), uint64(w.text(r.extension)),
			uint64(offset), uint64(r.compressedSize), uint64(r.size),
		} {
			if n := (bits.Len64(value) + 7) / 8; n > 0 {
				attributes = append(append(attributes, byte((i+1)<<3|(n-1))), binary.BigEndian.AppendUint64(nil, value)[8-n:]...)
			}
		}
		attributes, offset = append(attributes, 0), offset+cmp.Or(r.compressedSize, r.size)
	}
	return attributes
}

func hash(name string, seed uint32) uint32 {
	for i := range len(name) {
		seed = seed*hashPrime ^ uint32(name[i])
	}
	return seed & math.MaxInt32
}

// perfectHash gives each bucket of names a seed that sends them to free slots. It returns nil if there is none.
func (w *imageWriter) perfectHash(count uint32) (redirects, slots []uint32) {
	const maxSeed = 10_000
	buckets, names := make([][]*resource, count), map[*resource]string{}
	for _, r := range w.resources {
		names[r] = r.fullName()
		bucket := &buckets[hash(names[r], hashPrime)%count]
		*bucket = append(*bucket, r)
	}
	slices.SortStableFunc(buckets, func(a, b []*resource) int { return len(b) - len(a) })
	redirects, slots = make([]uint32, count), make([]uint32, count)
	free := uint32(0)
	for _, bucket := range buckets {
		var places []uint32
		var redirect uint32
		if len(bucket) == 1 {
			for slots[free] != 0 {
				free++
			}
			places, redirect = []uint32{free}, ^free
		}
		for len(places) < len(bucket) {
			if places, redirect = places[:0], redirect+1; redirect > maxSeed {
				return nil, nil
			}
			for _, r := range bucket {
				if place := hash(names[r], redirect) % count; slots[place] == 0 && !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
		}
		for i, r := range bucket {
			redirects[hash(names[r], hashPrime)%count], slots[places[i]] = redirect, r.location
		}
	}
	return redirects, slots
}

func (w *imageWriter) writeTo(out io.Writer) error {
	w.addPackages()
	attributes := w.locate()
	var redirects, slots []uint32
	for count := uint32(len(w.resources))*9/8 | 1; slots == nil; count += 2 {
		redirects, slots = w.perfectHash(count)
	}
	aligned := func(b []byte) []byte { return append(b, make([]byte, -len(b)&3)...) }
	attributes, texts := aligned(attributes), aligned(w.strings)
	header := []uint32{imageMagic, imageVersion, 0, uint32(len(w.resources)), uint32(len(slots)), uint32(len(attributes)), uint32(len(texts))}
	for _, part := range []any{header, redirects, slots, attributes, texts} {
		if err := binary.Write(out, order, part); err != nil {
			return err
		}
	}
	for _, r := range w.resources {
		data, err := r.content()
		if err == nil && int64(len(data)) != cmp.Or(r.compressedSize, r.size) {
			err = fmt.Errorf("%s in the JDK's image is not of the size that it states", r.fullName())
		}
		if err == nil {
			_, err = out.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
