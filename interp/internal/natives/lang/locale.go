package lang

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type locale struct{ language, country, encoding string }

// userLocales reads the environment as setlocale does: if it names a locale that is not installed, all are "C".
func userLocales() (display, format, text locale) {
	name := func(category string) string {
		return cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C")
	}
	names := []string{name("LC_MESSAGES"), name("LC_TIME"), name("LC_CTYPE"), name("LC_NUMERIC"), name("LC_COLLATE"), name("LC_MONETARY")}
	for _, name := range slices.Compact(slices.Clone(names)) {
		if !isInstalled(name) {
			return parseLocale("C"), parseLocale("C"), parseLocale("C")
		}
	}
	return parseLocale(names[0]), parseLocale(names[1]), parseLocale(names[2])
}

// splitLocale takes apart a name such as de_CH.UTF-8@euro.
func splitLocale(name string) (place, encoding string) {
	name, _, _ = strings.Cut(name, "@")
	place, encoding, _ = strings.Cut(name, ".")
	return place, encoding
}

// normalEncoding is how glibc spells an encoding in the names of its files.
func normalEncoding(encoding string) string {
	return strings.ToLower(strings.ReplaceAll(encoding, "-", ""))
}

func parseLocale(name string) locale {
	place, encoding := splitLocale(name)
	if normalEncoding(encoding) == "utf8" {
		encoding = "UTF-8"
	}
	if place == "C" || place == "POSIX" {
		if encoding == "" {
			return locale{"en", "US", "ANSI_X3.4-1968"}
		}
		return locale{"en", "", encoding}
	}
	language, country, _ := strings.Cut(place, "_")
	return locale{language, country, cmp.Or(encoding, "ISO-8859-1")}
}

// isInstalled looks where glibc does. Without its folder, as with musl, any name will do.
func isInstalled(name string) bool {
	const folder = "/usr/lib/locale"
	place, encoding := splitLocale(name)
	if _, err := os.Stat(folder); err != nil || place == "C" || place == "POSIX" {
		return true
	}
	normal := strings.Replace(name, "."+encoding, "."+normalEncoding(encoding), 1)
	for _, dir := range append(filepath.SplitList(os.Getenv("LOCPATH")), folder) {
		for _, spelling := range []string{name, normal, place} {
			if _, err := os.Stat(filepath.Join(dir, spelling, "LC_CTYPE")); err == nil {
				return true
			}
		}
	}
	archive, err := os.Open(filepath.Join(folder, "locale-archive"))
	if err != nil {
		return false
	}
	defer archive.Close()
	const tables = 128 << 10 // the names come before the data, which may be 200 MB
	head := make([]byte, tables)
	n, _ := io.ReadFull(archive, head) // a small archive is shorter
	return bytes.Contains(head[:n], []byte("\x00"+normal+"\x00"))
}
