package layout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader"
)

// An Answer says where a class or resource comes from.
type Answer struct {
	*loader.Explanation
	IsResource bool
	// Hints suggest the cause of a miss. They are safe to print, and may take several lines.
	Hints []string
}

// Which explains how the layout's loader finds a name. A name may be that of a
// class or a resource, as "a.b" may, so it is tried as both, the likelier first.
func (l *Layout) Which(ctx context.Context, name string) Answer {
	answer := l.ask(ctx, name, looksLikeResource(name) || strings.HasPrefix(name, "/"))
	if answer.Found == nil {
		// A class that is missed is not then found as a folder of that name.
		other := l.ask(ctx, name, !answer.IsResource)
		if found := other.Found; found != nil && (!other.IsResource || !found.Entry.IsDir()) {
			answer = other
		}
	}
	if answer.Found == nil {
		answer.Hints = l.hints(fileOf(name, answer.IsResource), answer.Lost)
		if answer.Hints == nil && answer.IsResource && !strings.Contains(name, "/") {
			answer.Hints = l.hints(fileOf(name, false), nil)
		}
		return answer
	}
	answer.Warnings = append(answer.Warnings, l.orderWarnings(answer.Explanation)...)
	if !answer.IsResource && answer.Found.Loader != l.System.Bootstrap() {
		if _, err := l.Loader.Load(ctx, internalName(name)); err != nil {
			warning := "loading it fails with " + printable.String(err.Error())
			if unreadable, ok := errors.AsType[*classpath.Error](err); ok {
				warning += "\n" + printable.String(unreadable.Error())
			}
			answer.Warnings = append(answer.Warnings, warning)
		}
	}
	return answer
}

func (l *Layout) ask(ctx context.Context, name string, resource bool) Answer {
	if resource {
		return Answer{Explanation: l.Loader.ExplainResource(ctx, fileOf(name, true)), IsResource: true}
	}
	return Answer{Explanation: l.Loader.ExplainClass(ctx, internalName(name))}
}

// looksLikeResource goes by convention: a class's simple name starts with a capital.
func looksLikeResource(name string) bool {
	last := name[strings.LastIndexAny(name, "./")+1:]
	return strings.Contains(name, "/") && strings.Contains(name, ".") || last != name && !strings.ContainsFunc(last, unicode.IsUpper)
}

func internalName(class string) string {
	return classfile.EncodeString(strings.ReplaceAll(class, ".", "/"))
}

// fileOf drops a leading slash, as Class.getResource does.
func fileOf(name string, resource bool) string {
	if resource {
		return strings.TrimPrefix(name, "/")
	}
	return strings.ReplaceAll(name, ".", "/") + ".class"
}

// Identical reports whether two copies have the same bytes.
func Identical(a, b loader.Origin) bool {
	if a.Source == nil || b.Source == nil || a.Entry.Size() != b.Entry.Size() {
		return false
	}
	first, errFirst := a.Entry.Read()
	second, errSecond := b.Entry.Read()
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}

// orderWarnings names the copies that would win if a directory were listed in another order.
func (l *Layout) orderWarnings(e *loader.Explanation) (warnings []string) {
	for _, lost := range e.Lost {
		if lost.Loader != e.Found.Loader || e.Found.Source == nil {
			continue
		}
		if dir, ok := l.unorderedFolder(e.Found.Loader, e.Found.Source); ok {
			if other, _ := l.unorderedFolder(lost.Loader, lost.Source); other == dir {
				warnings = append(warnings, fmt.Sprintf("java takes the jars of %s in no set order: the copy in %s may win instead", dir, lost.Source))
			}
		}
	}
	return warnings
}

// unorderedFolder returns the wildcard or extension folder that brought a source in, if one did.
func (l *Layout) unorderedFolder(holder *loader.Loader, s *classpath.Source) (string, bool) {
	dir, _ := filepath.Split(s.Location())
	if holder == l.System.Platform() {
		return dir, s.Kind() == classpath.Jar
	}
	lists := []string{l.opts.AppClassPath(), l.opts.Common, l.opts.Sandbox, l.opts.SandboxModule}
	elements := strings.Split(strings.Join(lists, string(os.PathListSeparator)), string(os.PathListSeparator))
	wildcard, named := slices.Index(elements, dir+"*"), slices.Index(elements, s.Location())
	if wildcard < 0 || 0 <= named && named < wildcard {
		return "", false
	}
	return dir + "*", true
}
