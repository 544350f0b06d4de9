package relocate

import (
	"crypto/sha256"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

const (
	manifestName   = "META-INF/MANIFEST.MF"
	servicesFolder = "META-INF/services/"
	versionsFolder = "META-INF/versions/"
)

// A file is an entry of the output.
type file struct {
	name, oldName string
	entry         classpath.Entry // unset for what is made here
	content       []byte          // of the manifest or a service file
	providers     map[string]bool // of a service file
}

func (f *file) isFolder() bool { return strings.HasSuffix(f.name, "/") }
func (f *file) isCopied() bool { return f.entry != classpath.Entry{} }
func (f *file) isClass() bool  { return f.isCopied() && strings.HasSuffix(f.name, ".class") }

// cutVersion splits the name of a multi-release entry after its META-INF/versions/N/.
func cutVersion(name string) (version, rest string) {
	if rest, ok := strings.CutPrefix(name, versionsFolder); ok {
		if number, rest, ok := strings.Cut(rest, "/"); ok && number != "" && strings.Trim(number, "0123456789") == "" {
			return name[:len(name)-len(rest)], rest
		}
	}
	return "", name
}

func (j *Job) plan() error {
	multiRelease := slices.ContainsFunc(j.sources, (*classpath.Source).MultiRelease)
	manifest, err := j.manifest(multiRelease)
	if err != nil {
		return err
	}
	j.add(&file{name: manifestName, content: manifest}) // JarInputStream wants it first
	for _, source := range j.sources {
		entries, err := source.Entries()
		if err != nil {
			return err
		}
		if source.Signed() {
			j.notef("%s: its signature is dropped, since it would not hold for the new jar", source)
		}
		parents := map[string]bool{}
		for _, entry := range entries {
			parents[path.Dir(strings.TrimSuffix(entry.Name(), "/"))+"/"] = true
		}
		for _, entry := range entries {
			// A folder that holds something comes with that, under its new name.
			if !parents[entry.Name()] && !j.isDropped(entry, multiRelease) {
				if err := j.planEntry(entry); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// isDropped is true of what would be wrong in the output.
func (j *Job) isDropped(entry classpath.Entry, multiRelease bool) bool {
	version, name := cutVersion(entry.Name())
	switch folder, base := path.Split(strings.ToUpper(entry.Name())); {
	case name == "module-info.class":
		j.notef("%s is dropped, since it does not describe the new jar", entry.Location())
		return true
	case version != "" && multiRelease && entry.Source().Kind() == classpath.Jar && !entry.Source().MultiRelease():
		j.notef("%s is dropped: its jar is not multi-release, but the new one is", entry.Location())
		return true
	case folder == "META-INF/":
		return base == "MANIFEST.MF" || base == "INDEX.LIST" || strings.HasPrefix(base, "SIG-") ||
			slices.Contains([]string{".SF", ".DSA", ".RSA", ".EC"}, path.Ext(base))
	}
	return false
}

func (j *Job) planEntry(entry classpath.Entry) error {
	version, name := cutVersion(entry.Name())
	folder, base := path.Split(name)
	if folder == servicesFolder && base != "" {
		return j.planService(version+folder+j.binaryName(base), entry)
	}
	if class, ok := strings.CutSuffix(name, ".class"); ok {
		name = inUTF8(j.remapper.ClassName, class) + ".class"
	} else {
		name = inUTF8(j.remapper.Text, name)
	}
	f := &file{name: version + name, oldName: entry.Name(), entry: entry}
	rival := j.byName[f.name]
	if base := j.byName[name]; rival == nil && base != nil && base.isCopied() && base.entry.Source() != entry.Source() && !hasCopy(entry.Source(), base) {
		// On a newer Java this version would displace the copy that won.
		j.Clashes = append(j.Clashes, Clash{f.name, base.entry, entry})
		return nil
	}
	switch {
	case rival == nil && f.isFolder():
		j.add(&file{name: f.name})
	case rival == nil:
		if j.add(f); strings.HasSuffix(name, ".jar") {
			j.notef("%s is copied as it is: nothing in it is renamed", entry.Location())
		}
	case rival.isCopied() && (f.isClass() && rival.oldName != f.oldName || !sameContent(rival.entry, entry)):
		j.Clashes = append(j.Clashes, Clash{f.name, rival.entry, entry})
	}
	return nil
}

func hasCopy(source *classpath.Source, f *file) bool {
	entry, ok := source.Find(f.oldName)
	return ok && sameContent(f.entry, entry)
}

// add appends a file, after those of its folders that are new.
func (j *Job) add(f *file) {
	for i := range len(f.name) - 1 {
		if folder := f.name[:i+1]; i > 0 && f.name[i] == '/' && j.byName[folder] == nil {
			j.byName[folder] = &file{name: folder}
			j.files = append(j.files, j.byName[folder])
		}
	}
	j.byName[f.name], j.files = f, append(j.files, f)
}

// sameContent is false of what cannot be read.
func sameContent(a, b classpath.Entry) bool {
	if a.Size() != b.Size() {
		return false
	}
	var sums [2]string
	for i, entry := range []classpath.Entry{a, b} {
		r, err := entry.Open()
		if err != nil {
			return false
		}
		hash := sha256.New()
		_, err = io.Copy(hash, r)
		if _ = r.Close(); err != nil {
			return false
		}
		sums[i] = string(hash.Sum(nil))
	}
	return sums[0] == sums[1]
}

// inUTF8 renames a name of a file, or from one, which is not in a class file's encoding.
func inUTF8(rename func(string) string, name string) string {
	encoded := classfile.EncodeString(name)
	if renamed := rename(encoded); renamed != encoded {
		return classfile.DecodeString(renamed)
	}
	return name
}

// binaryName renames a class whose name has dots.
func (j *Job) binaryName(name string) string {
	internal := classfile.InternalName(name)
	if renamed := inUTF8(j.remapper.ClassName, internal); renamed != internal {
		return classfile.BinaryName(renamed)
	}
	return name
}

// planService adds the lines of a provider-configuration file to the one of that name; see java.util.ServiceLoader.
func (j *Job) planService(name string, entry classpath.Entry) error {
	data, err := entry.Read()
	if err != nil {
		return err
	}
	f := j.byName[name]
	if f == nil || f.providers == nil {
		f = &file{name: name, providers: map[string]bool{}}
		j.add(f)
	}
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(data), "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		provider, _, _ := strings.Cut(line, "#")
		provider = strings.TrimSpace(provider)
		if renamed := j.binaryName(provider); provider == "" || !f.providers[renamed] {
			f.providers[renamed] = true
			f.content = append(append(f.content, strings.Replace(line, provider, renamed, 1)...), '\n')
		}
	}
	return nil
}
