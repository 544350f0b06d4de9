package relocate

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gojvm/gojvm/classpath"
)

// manifest returns the first manifest among the inputs, renamed and without digests.
func (j *Job) manifest(multiRelease bool) ([]byte, error) {
	var first *classpath.Manifest
	for _, source := range j.sources {
		m, err := source.Manifest()
		if err != nil {
			return nil, err
		} else if first == nil {
			first = m
		}
	}
	if first == nil {
		first = new(classpath.Manifest)
	}
	text := appendHeader(nil, "Manifest-Version", "1.0")
	if multiRelease {
		text = appendHeader(text, "Multi-Release", "true")
	}
	for _, a := range first.Main {
		if name := strings.ToLower(a.Name); name != "manifest-version" && (name != "multi-release" || !multiRelease) {
			text = appendHeader(text, a.Name, j.headerValue(name, a.Value))
		}
	}
	text = append(text, "\r\n"...)
	for _, name := range slices.Sorted(maps.Keys(first.Sections)) {
		var headers []byte
		for _, a := range first.Sections[name] {
			if header := strings.ToLower(a.Name); header != "name" && !strings.HasSuffix(header, "-digest") && header != "digest-algorithms" {
				headers = appendHeader(headers, a.Name, a.Value)
			}
		}
		if len(headers) > 0 {
			text = append(append(appendHeader(text, "Name", inUTF8(j.remapper.Text, name)), headers...), "\r\n"...)
		}
	}
	return text, nil
}

var dottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s,;:="()]+`) })

// headerValue renames the value of a header, whose name is in lower case.
func (j *Job) headerValue(name, value string) string {
	switch name {
	case "main-class", "premain-class", "agent-class", "launcher-agent-class", "bundle-activator":
		return j.binaryName(strings.TrimSpace(value))
	case "export-package", "import-package", "provide-capability", "require-capability":
		return dottedName().ReplaceAllStringFunc(value, func(word string) string { return inUTF8(j.remapper.Text, word) })
	}
	return value
}

// appendHeader keeps lines to the 72 bytes that the JAR specification allows.
func appendHeader(text []byte, name, value string) []byte {
	const width = 72
	line := name + ": " + value
	for len(line) > width {
		cut := width
		for cut > width-utf8.UTFMax && !utf8.RuneStart(line[cut]) {
			cut--
		}
		text, line = append(append(text, line[:cut]...), "\r\n"...), " "+line[cut:]
	}
	return append(append(text, line...), "\r\n"...)
}
