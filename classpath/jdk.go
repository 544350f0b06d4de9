package classpath

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrNoJDK is matched by the error of [FindJDK] when nothing names a JDK, as
// opposed to something naming a bad one.
var ErrNoJDK = errors.New("no JDK found: install one, then put its java on PATH, set JAVA_HOME or pass --java-home")

// A JDK is an installed JDK or JRE, or a jlink image. It holds no open file.
type JDK struct {
	// Home is what java calls java.home: absolute and free of links, and for a
	// JDK 8 its jre folder. For [JDKFromFS] it is the folder within FS.
	Home string
	// Release is the feature release, such as 8 or 17.
	Release int
	// Version is the full version, such as "17.0.9", if the home states it.
	Version string
	// FS holds Home. It is nil for the host's file system.
	FS fs.FS

	symbolsOnly bool // see ForRelease
}

// FindJDK returns the JDK at home or, if that is empty, the one in JAVA_HOME,
// or else the one behind java on PATH. It runs no program.
func FindJDK(home string) (*JDK, error) {
	origin, advice := "the Java home", "name the folder that holds bin/java"
	if home == "" {
		home = os.Getenv("JAVA_HOME")
		origin, advice = "JAVA_HOME", "set it to the folder that holds bin/java, or unset it"
	}
	if home == "" {
		java, err := exec.LookPath("java")
		if err != nil {
			return nil, ErrNoJDK
		}
		home = filepath.Dir(filepath.Dir(fileSystem{}.resolve(java)))
		origin, advice = "the home of "+java, "set JAVA_HOME or pass --java-home"
		if j, err := inspectJDK(nil, home); err == nil {
			return j, nil
		}
		// It may be a version manager's shim, or the stub that macOS ships.
		return nil, &inputError{ErrNoJDK, fmt.Sprintf("%s, %s, is not a JDK; %s", origin, home, advice)}
	}
	j, err := inspectJDK(nil, home)
	if err != nil {
		return nil, fmt.Errorf("%s, %s, is not a usable JDK: %w; %s", origin, home, err, advice)
	}
	return j, nil
}

// JDKFromFS returns the JDK or jlink image in the folder home of fsys. It
// needs only lib/modules to be there.
func JDKFromFS(fsys fs.FS, home string) (*JDK, error) {
	j, err := inspectJDK(fsys, home)
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable JDK: %w", home, err)
	}
	return j, nil
}

func inspectJDK(fsys fs.FS, home string) (*JDK, error) {
	files := fileSystem{fsys: fsys}
	if _, err := files.stat(home); err != nil {
		return nil, located(home, err).Err
	}
	// A JDK 8, a macOS bundle and a conda environment keep the home further down.
	for _, folder := range [...]string{".", "jre", "Contents/Home", "Contents/Home/jre", "lib/jvm"} {
		j := &JDK{Home: home, FS: fsys}
		j.Home = j.join(folder)
		modular := j.has("lib/modules")
		if !modular && !j.has("lib/rt.jar") {
			continue
		}
		j.Home = files.resolve(j.Home)
		if j.readVersion("release") || !modular && j.readVersion("../release") {
			return j, nil
		}
		return j, j.inferRelease(modular)
	}
	return nil, errors.New("it has neither lib/modules nor jre/lib/rt.jar")
}

func (j *JDK) join(name string) string {
	if j.FS != nil {
		return path.Join(j.Home, name)
	}
	return filepath.Join(j.Home, name)
}

func (j *JDK) has(name string) bool {
	info, err := fileSystem{fsys: j.FS}.stat(j.join(name))
	return err == nil && info.Mode().IsRegular()
}

// ReadFile reads a file below the home, such as "lib/tzdb.dat".
func (j *JDK) ReadFile(name string) ([]byte, error) {
	if j.FS != nil {
		return fs.ReadFile(j.FS, j.join(name))
	}
	return os.ReadFile(j.join(name))
}

// readVersion takes the version from a release file, if that states one.
func (j *JDK) readVersion(name string) bool {
	data, _ := j.ReadFile(name)
	for line := range strings.Lines(string(data)) {
		if value, ok := strings.CutPrefix(line, "JAVA_VERSION="); ok {
			j.Version = strings.Trim(value, "\" \r\n")
			feature := strings.TrimPrefix(j.Version, "1.")
			j.Release, _ = strconv.Atoi(strings.TrimSuffix(feature, strings.TrimLeft(feature, "0123456789")))
		}
	}
	return j.Release > 0
}

// inferRelease takes the release from the class-file version of Object.
func (j *JDK) inferRelease(modular bool) error {
	const object, majorOffset, firstMajor = "java/lang/Object.class", 6, 44
	var base *Source
	if modular {
		image, err := j.OpenImage()
		if err != nil {
			return err
		}
		defer image.Close()
		if base, _ = image.Module("java.base"); base == nil {
			return errors.New("its image has no module java.base")
		}
	} else {
		var err error
		if base, err = OpenFS(j.FS, j.join("lib/rt.jar")); err != nil {
			return err
		}
		defer base.Close()
	}
	class, err := base.ReadFile(object)
	if err != nil {
		return err
	}
	if len(class) < majorOffset+2 {
		return located(base.locate(object), formatErrorf("truncated class file"))
	}
	j.Release = int(binary.BigEndian.Uint16(class[majorOffset:])) - firstMajor
	return nil
}

// Modular reports whether the JDK keeps its classes in an [Image], as from 9 on.
func (j *JDK) Modular() bool { return j.Release > baseRelease }

// OpenImage opens lib/modules.
func (j *JDK) OpenImage() (*Image, error) {
	if j.symbolsOnly {
		return j.openSymbols()
	}
	if j.FS != nil {
		return openImage(j.FS, j.join("lib/modules"), j.join("lib/modules"))
	}
	return OpenImage(j.join("lib/modules"))
}

// BootPath opens the bootstrap class path of a JDK 8: rt.jar and its
// companions, in HotSpot's order. For a modular JDK it is empty.
func (j *JDK) BootPath() *Path {
	p := NewPath(Options{Release: j.Release, FS: j.FS})
	if j.Modular() {
		return p
	}
	if j.symbolsOnly {
		p.appendSymbols(j)
		return p
	}
	for _, name := range [...]string{"resources", "rt", "sunrsasign", "jsse", "jce", "charsets", "jfr"} {
		if jar := "lib/" + name + ".jar"; j.has(jar) {
			_ = p.AppendFile(j.join(jar)) // recorded in Skipped
		}
	}
	return p
}

// ExtDirs returns the default java.ext.dirs of a JDK 8, for
// [Path.AppendExtDirs]. For a modular JDK it is empty.
func (j *JDK) ExtDirs() string {
	if j.Modular() || j.symbolsOnly {
		return ""
	}
	return j.join("lib/ext")
}

// AppendExtDirs adds what lies directly in each folder of a list such as
// java.ext.dirs, whatever its name ends in, here sorted by name.
func (p *Path) AppendExtDirs(list string) {
	for _, dir := range filepath.SplitList(list) {
		if dir == "" {
			continue
		}
		children, err := p.files.readDir(dir)
		if err != nil {
			p.skip(located(dir, err))
		}
		for _, child := range children {
			if child.Name() != "meta-index" { // the JDK's own list of the folder's packages
				_ = p.AppendFile(strings.TrimSuffix(dir, "/") + "/" + child.Name()) // recorded in Skipped
			}
		}
	}
}
