package classpath

import (
	"iter"
	"math"
	"time"
	"unicode/utf8"
)

const (
	methodStored   = 0
	methodDeflated = 8

	flagEncrypted = 1

	extraZip64     = 0x0001
	extraTimestamp = 0x5455
)

func u16(s string) int { return int(s[0]) | int(s[1])<<8 }

func u32(s string) int64 { return int64(u16(s)) | int64(u16(s[2:]))<<16 }

func u64(s string) int64 { return u32(s) | u32(s[4:])<<32 }

// A zipHeader is the central directory from one entry's header on (APPNOTE 4.3.12).
type zipHeader string

func (h zipHeader) u16(at int) int   { return u16(string(h[at:])) }
func (h zipHeader) u32(at int) int64 { return u32(string(h[at:])) }

func (h zipHeader) method() int     { return h.u16(10) }
func (h zipHeader) nameEnd() int    { return centralSize + h.u16(28) }
func (h zipHeader) extraEnd() int   { return h.nameEnd() + h.u16(30) }
func (h zipHeader) length() int     { return h.extraEnd() + h.u16(32) }
func (h zipHeader) name() string    { return string(h[centralSize:h.nameEnd()]) }
func (h zipHeader) comment() string { return string(h[h.extraEnd():h.length()]) }

// check makes the other methods safe. What it refuses, the JDK refuses too,
// and with it the whole archive.
func (h zipHeader) check() error {
	switch {
	case len(h) < centralSize || h[:4] != centralSignature:
		return formatErrorf("corrupt zip directory: an entry has a bad signature")
	case h.length() > len(h):
		return formatErrorf("corrupt zip directory: an entry runs past its end")
	case !utf8.ValidString(h.name()):
		return formatErrorf("the name of entry %q is not UTF-8", h.name())
	case h.u16(8)&flagEncrypted != 0:
		return formatErrorf("entry %q is encrypted", h.name())
	case h.method() != methodStored && h.method() != methodDeflated:
		return formatErrorf("entry %q has compression method %d; a jar may only store or deflate", h.name(), h.method())
	case !utf8.ValidString(h.comment()):
		return formatErrorf("the comment of entry %q is not UTF-8", h.name())
	}
	for rest := h[h.nameEnd():h.extraEnd()]; len(rest) >= 4; rest = rest[4+rest.u16(2):] {
		if 4+rest.u16(2) > len(rest) {
			return formatErrorf("corrupt zip directory: an extra field of entry %q is too long", h.name())
		}
	}
	return nil
}

// extras yields the tag and data of each extra field.
func (h zipHeader) extras() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for rest := string(h[h.nameEnd():h.extraEnd()]); len(rest) >= 4; {
			end := 4 + u16(rest[2:])
			if !yield(u16(rest), rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// An extent says where an entry's local header is and how long its data are.
type extent struct{ size, compressed, offset int64 }

func (h zipHeader) extent() extent {
	fields := [...]int64{h.u32(24), h.u32(20), h.u32(42)}
	if max(fields[0], fields[1], fields[2]) == math.MaxUint32 {
		for tag, data := range h.extras() {
			for i, field := range fields {
				if tag == extraZip64 && field == math.MaxUint32 && len(data) >= 8 {
					fields[i], data = u64(data)&math.MaxInt64, data[8:]
				}
			}
		}
	}
	return extent{fields[0], fields[1], fields[2]}
}

func (h zipHeader) modTime() time.Time {
	for tag, data := range h.extras() {
		if tag == extraTimestamp && len(data) >= 5 && data[0]&1 != 0 {
			return time.Unix(int64(int32(u32(data[1:]))), 0)
		}
	}
	clock, date := h.u16(12), h.u16(14) // MS-DOS form, in local time
	return time.Date(1980+date>>9, time.Month(date>>5&15), date&31, clock>>11, clock>>5&63, clock&31*2, 0, time.Local)
}
