//go:build linux && (amd64 || arm64)

package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
)

// This file says why a program did not start: java's own lines, then what to do.

func internalName(class string) string { return classfile.EncodeString(classfile.InternalName(class)) }

// isPlainJar reports whether java itself could be given a source with -jar.
func isPlainJar(s *classpath.Source) bool { return s.Kind() == classpath.Jar && len(s.Nesting()) == 0 }

// jarFailure words an error that concerns the file given with -jar, and returns any other as it is.
func jarFailure(jar string, err error) error {
	if _, unreadable := errors.AsType[*classpath.Error](err); jar == "" || !unreadable {
		return err
	}
	headline, advice := "Invalid or corrupt jarfile", "; build or download it again"
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		headline, advice = "Unable to access jarfile", "; check the path and its permissions"
	} else if strings.Contains(err.Error(), "; ") { // it has advice of its own
		advice = ""
	}
	return fmt.Errorf("%s %s\nHint: %w%s", headline, jar, err, advice)
}

func noMainClass(jar string, source *classpath.Source) error {
	if manifest, _ := source.Manifest(); manifest == nil {
		return jarFailure(jar, &classpath.Error{Location: jar, Err: errors.New("it has no manifest; name the class: gojvm -cp " + jar + " CLASS")})
	}
	fmt.Fprintln(os.Stderr, printableLines("no main manifest attribute, in "+jar+"\n"+
		"Hint: give its manifest a Main-Class line that ends in a line break, or name the class: gojvm -cp "+jar+" CLASS"))
	return &interp.ExitError{Code: 1}
}

// adviseOnMainClass follows java's report of a main class that it could not load.
func adviseOnMainClass(l *layout.Layout, name string) {
	if name == "" || l.Loader.Loaded(internalName(name)) != nil {
		return
	}
	for _, hint := range mainClassHints(l, name) {
		fmt.Fprintln(os.Stderr, "Hint:", printableLines(hint))
	}
}

func mainClassHints(l *layout.Layout, name string) []string {
	ctx := context.Background()
	found := l.Loader.ExplainClass(ctx, internalName(name)).Found
	if found == nil {
		return missHints(l, name)
	}
	_, err := l.Loader.Load(ctx, internalName(name))
	failure, ok := errors.AsType[*loader.Error](err)
	switch {
	case !ok:
		return nil
	case failure.Kind == loader.UnsupportedClassVersionError:
		return versionHints(l, failure.Class)
	case failure.Kind == loader.NoClassDefFoundError && failure.Target != "":
		needed := classfile.BinaryName(failure.Target)
		return append([]string{name + " is there, but needs " + needed}, missHints(l, needed)...)
	case failure.Kind == loader.NoClassDefFoundError:
		return []string{found.Location + " holds a class of another name: give the full name, and put the folder above its package on the class path"}
	case failure.Detail != nil:
		return []string{fmt.Sprintf("%s is damaged (%v); build it again", found.Location, failure.Detail)}
	}
	return nil
}

func missHints(l *layout.Layout, name string) []string {
	switch {
	case strings.HasSuffix(name, ".class"):
		return []string{"name the class and not its file: leave out .class"}
	case strings.HasSuffix(name, ".java"):
		return []string{"there is no file " + name}
	case strings.HasSuffix(name, ".jar"):
		return []string{"to run a jar, write -jar " + name}
	}
	if hints := l.Which(context.Background(), name).Hints; len(hints) > 0 {
		return hints
	}
	file := classfile.InternalName(name) + ".class"
	if l.Loader != l.System.App() {
		return []string{fmt.Sprintf("loader %s has no %s; 'gojvm which' shows where it looks", l.Loader.Name(), file)}
	}
	return []string{"no folder or jar of the class path has " + file + "; check the name, or add the place that has it with -cp"}
}

// versionHints reads which release a class was compiled for (JVMS §4.1).
func versionHints(l *layout.Layout, class string) []string {
	const majorOffset, majorOfRelease0, newestSupported = 6, 44, 25
	found := l.Loader.ExplainClass(context.Background(), class).Found
	if found == nil || found.Source == nil {
		return nil
	}
	data, _ := found.Entry.Read()
	if len(data) < majorOffset+2 {
		return nil
	}
	needed, have := int(binary.BigEndian.Uint16(data[majorOffset:]))-majorOfRelease0, l.System.Release()
	if needed <= have {
		return nil // the cause is preview features, and the message says so
	}
	advice := fmt.Sprintf("compile it with --release %d", have)
	if needed <= newestSupported {
		advice = "name a newer JDK with --java-home or JAVA_HOME, or " + advice
	}
	return []string{fmt.Sprintf("%s is for Java %d, and the JDK in use is %d: %s", found.Location, needed, have, advice)}
}
