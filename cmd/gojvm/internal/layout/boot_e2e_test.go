//go:build e2e

package layout_test

import (
	"archive/zip"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestWhichAgreesWithSpringBootsLauncher(t *testing.T) {
	oracle := testjdk.Default(t).CompileDir(t, "testdata/BootOracle.java")
	for version, packagings := range testjdk.BootBuilds() {
		for _, packaging := range packagings {
			t.Run(version+"/"+packaging, func(t *testing.T) {
				built := testjdk.BootApp(t, version, packaging)
				all := classNames(t, built)
				require.Greater(t, len(all), 5000)
				t.Run("packed", func(t *testing.T) { compareWithLauncher(t, oracle, built, all) })
				t.Run("exploded", func(t *testing.T) { compareWithLauncher(t, oracle, explode(t, built), all) })

				// The plugin's output has hardly a class twice, so order would not show.
				contested, names := withRivals(t, built, map[string]string{"jar": "BOOT-INF/", "war": "WEB-INF/"}[packaging])
				t.Run("rivals", func(t *testing.T) { compareWithLauncher(t, oracle, contested, names) })
				t.Run("rivals exploded", func(t *testing.T) { compareWithLauncher(t, oracle, explode(t, contested), names) })
			})
		}
	}
}

// classNames lists every class in an archive and the jars in it, whether or not a loader sees it.
func classNames(t *testing.T, archive string) []string {
	names := map[string]bool{"no.Such": true, "java.lang.String": true}
	var collect func(s *classpath.Source)
	collect = func(s *classpath.Source) {
		entries, err := s.Entries()
		require.NoError(t, err)
		for _, e := range entries {
			name, isClass := strings.CutSuffix(e.Name(), ".class")
			if _, own, ok := strings.Cut(name, "-INF/classes/"); ok {
				name = own
			} else if versioned, ok := strings.CutPrefix(name, "META-INF/versions/"); ok {
				_, name, _ = strings.Cut(versioned, "/")
			}
			if isClass && name != "module-info" {
				names[strings.ReplaceAll(name, "/", ".")] = true
			} else if strings.HasSuffix(name, ".jar") {
				jar, err := s.Sub(name)
				require.NoError(t, err)
				collect(jar)
			}
		}
	}
	root, err := classpath.Open(archive)
	require.NoError(t, err)
	defer root.Close()
	collect(root)
	return slices.Sorted(maps.Keys(names))
}

func explode(t *testing.T, archive string) string {
	z, err := zip.OpenReader(archive)
	require.NoError(t, err)
	defer z.Close()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, z))
	return dir
}

// withRivals copies an archive behind a launch script, adding second copies of
// classes: at its root, and in jars before and after its libraries.
func withRivals(t *testing.T, archive, prefix string) (copied string, names []string) {
	z, err := zip.OpenReader(archive)
	require.NoError(t, err)
	defer z.Close()
	var out strings.Builder
	out.WriteString("#!/bin/sh\nexec java -jar \"$0\"\n")
	w := zip.NewWriter(&out)
	add := func(files testjdk.Files) {
		for name, data := range files {
			size := uint64(len(data))
			entry, err := w.CreateRaw(&zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(data)), CompressedSize64: size, UncompressedSize64: size})
			require.NoError(t, err)
			_, err = entry.Write([]byte(data))
			require.NoError(t, err)
		}
	}
	rival := func(name string, classes ...string) {
		add(testjdk.Files{prefix + "lib/" + name: testjdk.Zip(t, bundletest.Classes(t, "", classes...),
			testjdk.Files{testjdk.ManifestName: testjdk.Manifest("Class-Path: ../../side.jar")})})
	}
	rival("z-first.jar", "shop/Item", "org/slf4j/Logger", "rival/Pair")
	for _, f := range z.File {
		switch {
		case f.Name == testjdk.ManifestName:
			manifest, err := fs.ReadFile(z, f.Name)
			require.NoError(t, err)
			add(testjdk.Files{f.Name: "Multi-Release: true\r\n" + string(manifest)})
		case f.FileInfo().IsDir():
			add(testjdk.Files{f.Name: ""})
		default:
			require.NoError(t, w.Copy(f))
		}
	}
	rival("a-last.jar", "shop/Items", "org/slf4j/Marker", "rival/Pair")
	rival("sub/deep.jar", "rival/Deep")
	add(bundletest.Classes(t, "", "shop/Shop"))
	add(bundletest.Classes(t, prefix+"classes/META-INF/versions/11/", "rival/Versioned"))
	add(testjdk.Files{"side.jar": testjdk.Zip(t, bundletest.Classes(t, "", "rival/Side"))})
	require.NoError(t, w.Close())
	names = []string{"shop.Shop", "shop.Item", "shop.Items", "org.slf4j.Logger", "org.slf4j.Marker", "rival.Pair", "rival.Deep", "rival.Side", "rival.Versioned"}
	return filepath.Join(testjdk.Dir(t, testjdk.Files{"app.jar": out.String()}), "app.jar"), names
}

func compareWithLauncher(t *testing.T, oracle, application string, names []string) {
	l := openLayout(t, layout.Options{Jar: application})
	manifest, err := l.Boot.Root().Manifest()
	require.NoError(t, err)
	queries := filepath.Join(testjdk.Dir(t, testjdk.Files{"names": strings.Join(names, "\n")}), "names")
	answers := strings.Split(testjdk.Default(t).Run(t, "java", "-XX:TieredStopAtLevel=1", "-cp", list(application, oracle),
		"BootOracle", manifest.Get("Main-Class"), queries), "\n")
	require.Len(t, answers, len(names)+1)

	// Each launcher spells its URLs in its own way.
	plain := strings.NewReplacer("jar:file:", "", "jar:nested:", "", "file:", "", "!/ ", " ", "/ ", " ", "!/", "/", "/!", "/")
	for i, name := range names {
		got := "-"
		if found := l.Which(t.Context(), name).Found; found != nil {
			data, err := found.Entry.Read()
			require.NoError(t, err)
			from := found.Source.Location()
			if found.Source.Kind() == classpath.Module {
				from = "jrt:"
			}
			got = fmt.Sprint(from, " ", crc32.ChecksumIEEE(data))
		}
		assert.Equal(t, plain.Replace(plain.Replace(answers[i])), plain.Replace(got), name)
	}
}
