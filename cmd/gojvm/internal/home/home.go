// Package home makes a folder that tools take for a JDK, and whose programs are gojvm.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// marker is the file that makes a folder a home. It is a link to the real JDK.
const marker = "gojvm-jdk"

// Make fills dir, or renews the home in it, and returns the real JDK. jdk may be a home too.
// The programs are copies of executable, not links or scripts: tools follow links to find
// the JDK, and a shell drops some of the environment.
func Make(dir, jdk, executable string) (realJDK string, err error) {
	if linked, err := os.Readlink(filepath.Join(jdk, marker)); err == nil {
		jdk = linked
	}
	links, err := dataOf(jdk)
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	old, err := contents(dir)
	if err != nil {
		return "", err
	}
	for _, name := range slices.Backward(old) { // the marker last, so that a run that is cut short can be repeated
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	return jdk, fill(dir, jdk, links, program)
}

func fill(dir, jdk string, links []string, program []byte) error {
	if err := os.Symlink(jdk, filepath.Join(dir, marker)); err != nil {
		return err
	}
	java := filepath.Join(dir, "bin", "java")
	if err := errors.Join(os.Mkdir(filepath.Dir(java), 0o777), os.Mkdir(filepath.Join(dir, "lib"), 0o777)); err != nil {
		return err
	}
	if err := os.WriteFile(java, program, 0o777); err != nil {
		return err
	}
	for name := range tools() {
		if _, err := os.Stat(filepath.Join(jdk, "bin", name)); err != nil {
			continue // a JRE, or another release
		}
		if err := os.Link(java, filepath.Join(dir, "bin", name)); err != nil {
			return err
		}
	}
	for _, name := range links {
		if err := os.Symlink(filepath.Join(jdk, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// dataOf lists what a home links to: all of a JDK but its programs and HotSpot.
func dataOf(jdk string) (names []string, err error) {
	for _, folder := range []string{".", "lib"} {
		entries, err := os.ReadDir(filepath.Join(jdk, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if _, err := os.Stat(filepath.Join(jdk, name, "libjvm.so")); err != nil && name != "bin" && name != "lib" {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// contents lists an earlier home, the marker first. It fails on anything that Make did not put there.
func contents(dir string) (names []string, err error) {
	jdk, _ := os.Readlink(filepath.Join(dir, marker)) // without one, nothing is ours
	if jdk != "" {
		names = append(names, marker)
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", filepath.Join(dir, name), errors.Unwrap(err))
		case name == "." || name == marker && jdk != "":
			return nil
		case jdk == "" || !isOurs(dir, jdk, name, entry):
			return fmt.Errorf("%s holds %s, which is no part of a home that gojvm made: name a new or empty folder", dir, name)
		}
		names = append(names, name)
		return nil
	})
	return names, err
}

func isOurs(dir, jdk, name string, entry fs.DirEntry) bool {
	if program, inBin := strings.CutPrefix(name, "bin/"); inBin {
		return entry.Type().IsRegular() && isProgram(program)
	}
	target, _ := os.Readlink(filepath.Join(dir, name))
	return target == filepath.Join(jdk, name) || entry.IsDir() && (name == "bin" || name == "lib")
}
