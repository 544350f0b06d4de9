// Package relocate merges jars into one and moves their packages, for gojvm relocate.
package relocate

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/rewrite"
)

// A Job is the plan of one output jar.
type Job struct {
	// Clashes are the entries that lost to a different one of the same name.
	Clashes []Clash
	// Notes say what else was left out or left alone.
	Notes []string

	sources  []*classpath.Source
	remapper *rewrite.Remapper
	files    []*file
	byName   map[string]*file
}

// A Clash is two different entries that would have one name.
type Clash struct {
	Name       string // in the output
	Kept, Lost classpath.Entry
}

// Open reads the directories of the inputs, and plans the output. A rename is FROM=TO, of packages or classes.
func Open(inputs, renames []string) (*Job, error) {
	names, err := parseRenames(renames)
	if err != nil {
		return nil, err
	}
	j := &Job{byName: map[string]*file{}, remapper: rewrite.NewRemapper(rewrite.Renames{Packages: names, Classes: names, Strings: true})}
	for _, input := range inputs {
		source, err := classpath.Open(input)
		if err != nil {
			return nil, errors.Join(err, j.Close())
		}
		j.sources = append(j.sources, source)
	}
	if err := j.plan(); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	j.noteUnusedRenames(names)
	return j, nil
}

// Close closes the inputs.
func (j *Job) Close() (err error) {
	for _, source := range j.sources {
		err = errors.Join(err, source.Close())
	}
	return err
}

func (j *Job) notef(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}

// parseRenames returns internal names. It takes dots or slashes, and ignores one at the end, as well as ".*" and ".**".
func parseRenames(renames []string) (map[string]string, error) {
	names := map[string]string{}
	for _, rename := range renames {
		from, to, _ := strings.Cut(rename, "=")
		for _, name := range []*string{&from, &to} {
			*name = classfile.InternalName(strings.TrimSpace(*name))
			for _, end := range []string{"/**", "/*", "/"} {
				*name = strings.TrimSuffix(*name, end)
			}
			if !isQualifiedName(*name) {
				return nil, fmt.Errorf("--rename %q: expected FROM=TO with two package or class names, as in com.google=shaded.com.google", rename)
			}
			*name = classfile.EncodeString(*name)
		}
		if earlier, ok := names[from]; ok && earlier != to {
			return nil, fmt.Errorf("--rename %q: %s is already renamed to %s", rename, classfile.BinaryName(from), classfile.BinaryName(earlier))
		}
		names[from] = to
	}
	return names, nil
}

func isQualifiedName(name string) bool {
	return !slices.Contains(strings.Split(name, "/"), "") &&
		!strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`;[<>:=,*\`, r) })
}

// noteUnusedRenames catches a misspelling. Such a rename still applies to references.
func (j *Job) noteUnusedRenames(names map[string]string) {
	for _, from := range slices.Sorted(maps.Keys(names)) {
		prefix := classfile.DecodeString(from)
		matches := func(f *file) bool {
			_, name := cutVersion(f.oldName)
			rest, ok := strings.CutPrefix(name, prefix)
			return ok && rest != "" && strings.Contains("/$.", rest[:1])
		}
		if !slices.ContainsFunc(j.files, matches) {
			j.notef("no input has a package or class %s; only references to it are renamed", classfile.BinaryName(prefix))
		}
	}
}

// CheckOutput refuses a name that the jar must not be written to.
func (j *Job) CheckOutput(name string) error {
	if existing, err := os.Stat(name); err == nil {
		if !existing.Mode().IsRegular() {
			return fmt.Errorf("%s: the output must be a regular file", name)
		}
		for _, source := range j.sources {
			if input, err := os.Stat(source.File()); err == nil && os.SameFile(input, existing) {
				return fmt.Errorf("%s: the output would replace an input", name)
			}
		}
	}
	return nil
}
