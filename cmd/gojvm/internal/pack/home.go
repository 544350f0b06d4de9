package pack

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/packed"
)

// isReadAtStart names the modules that are not compressed, since many programs load much of them as they start.
func isReadAtStart(module string) bool {
	return slices.Contains([]string{baseModule, "java.logging", "java.management", "java.naming", "java.sql", "java.xml"}, module)
}

func (j *jdkModules) writeImage(out io.Writer, kept map[string]bool) error {
	patched, err := j.patchedClasses(kept)
	if err != nil {
		return err
	}
	w := newImageWriter()
	for _, file := range slices.Sorted(maps.Keys(patched)) {
		w.add(baseModule, file, int64(len(patched[file])), func() ([]byte, error) { return patched[file], nil })
	}
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		for _, entry := range j.modules[name].entries {
			switch {
			case name == baseModule && patched[entry.Name()] != nil:
			case !isReadAtStart(name) && entry.Size() > 0:
				data, err := entry.Read()
				if err == nil {
					err = w.addCompressed(name, entry.Name(), data)
				}
				if err != nil {
					return err
				}
			default:
				w.add(name, entry.Name(), entry.Size(), entry.Read)
			}
		}
	}
	return w.writeTo(out)
}

// isForHotSpot reports whether a file of the JDK's home is machine code, or else of no use to gojvm.
func isForHotSpot(name string) bool {
	return slices.Contains([]string{".so", ".debuginfo", ".diz", ".jsa", ".password"}, path.Ext(name)) ||
		slices.Contains([]string{"modules", "src.zip", "classlist", "jexec", "jspawnhelper", "jvm.cfg", "jvm.cfg-default", "server", "client", "jfr"}, strings.TrimPrefix(name, "lib/"))
}

// homeFiles lists the JDK's data, configuration and legal notices.
func (p *Pack) homeFiles(home string) ([]file, error) {
	files := []file{{packed.JDK + "/lib/modules", func(out io.Writer) error { return p.jdk.writeImage(out, p.kept) }}}
	roots := []string{"lib", "conf", "NOTICE", "LICENSE"}
	for _, module := range p.Modules() {
		roots = append(roots, "legal/"+module)
	}
	for _, root := range roots {
		found, err := filesBelow(filepath.Join(home, root), packed.JDK+"/"+root, func(name string, _ fs.FileInfo) bool {
			name = strings.TrimPrefix(name, packed.JDK+"/")
			return isForHotSpot(name) || name == "lib/ct.sym" && !p.kept["jdk.compiler"]
		})
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	release, err := os.ReadFile(filepath.Join(home, "release"))
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(release)), "\n"), func(line string) bool { return strings.HasPrefix(line, "MODULES=") })
	lines = append(lines, `MODULES="`+strings.Join(p.Modules(), " ")+`"`, "")
	return append(files, fileOf(packed.JDK+"/release", []byte(strings.Join(lines, "\n")))), err
}

// filesBelow lists a file, or those in a folder, to be packed under a name. It follows links, of
// which a distribution's JDK is full, and passes over those that lead nowhere or in a circle.
func filesBelow(host, name string, skip func(string, fs.FileInfo) bool, above ...fs.FileInfo) (files []file, err error) {
	info, err := os.Stat(host)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case skip(name, info) || slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		return nil, nil
	case info.Mode().IsRegular():
		return []file{{name, func(out io.Writer) error { return copyFile(out, host) }}}, nil
	case !info.IsDir():
		return nil, nil
	}
	children, err := os.ReadDir(host)
	for _, child := range children {
		found, err := filesBelow(filepath.Join(host, child.Name()), name+"/"+child.Name(), skip, append(above, info)...)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, err
}

func copyFile(out io.Writer, name string) error {
	in, err := os.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return err
}
