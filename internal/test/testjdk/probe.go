package testjdk

import (
	"strings"
	"testing"
)

// Probe is testdata/mounted, compiled: probe.Probe, which answers questions about
// its own loader, and the library classes lib.Lib and lib.Hidden.
type Probe struct{ classes Files }

// CompileProbe compiles the probe with the default JDK.
func CompileProbe(tb testing.TB) Probe {
	return Probe{Read(tb, Default(tb).CompileDir(tb, Testdata("mounted"), "--release", "17", "-XDstringConcat=inline"), "")}
}

// Classes returns the class files whose names start with stem, such as "probe/", below a folder.
func (p Probe) Classes(folder, stem string) Files {
	files := Files{}
	for name, content := range p.classes {
		if strings.HasPrefix(name, stem) {
			files[folder+name] = content
		}
	}
	return files
}

// Library returns a jar with lib.Lib as a service provider, and with resources. Its
// Implementation-Version and the content of who.txt are the label.
func (p Probe) Library(tb testing.TB, label string, headers ...string) string {
	return Zip(tb, Files{ManifestName: Manifest(append(headers, "Implementation-Version: "+label)...)}, p.Classes("", "lib/Lib"), Files{
		"META-INF/services/java.util.function.Supplier": "lib.Lib\n",

		"who.txt": label, "data/": "", "data/a b é#%.txt": "odd", "data/sibling.txt": "near " + label,
	})
}
