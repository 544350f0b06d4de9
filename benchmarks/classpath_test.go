package benchmarks

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// jarOfJavaUtil packs the JDK's java.util, some 1,400 real classes.
func jarOfJavaUtil(b *testing.B) string {
	base, _ := testjdk.Default(b).Image(b).Module("java.base")
	entries, err := base.Entries()
	require.NoError(b, err)
	files := testjdk.Files{}
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "java/util/") {
			data, err := e.Read()
			require.NoError(b, err)
			files[e.Name()] = string(data)
		}
	}
	return testjdk.Jar(b, "util.jar", files)
}

func BenchmarkJarOpen(b *testing.B) {
	jar := jarOfJavaUtil(b)
	b.Run("gojvm", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			s, err := classpath.Open(jar)
			require.NoError(b, err)
			_, found := s.Find("java/util/Map.class")
			require.True(b, found)
			require.NoError(b, s.Close())
		}
	})
	b.Run("archive-zip", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			z, err := zip.OpenReader(jar)
			require.NoError(b, err)
			require.NoError(b, z.Close())
		}
	})
}

func BenchmarkJarRead(b *testing.B) {
	jar := jarOfJavaUtil(b)
	b.Run("gojvm", func(b *testing.B) {
		s, err := classpath.Open(jar)
		require.NoError(b, err)
		defer s.Close()
		entries, err := s.Entries()
		require.NoError(b, err)
		b.ReportAllocs()
		for b.Loop() {
			for _, e := range entries {
				_, err := e.Read()
				require.NoError(b, err)
			}
		}
	})
	b.Run("archive-zip", func(b *testing.B) {
		z, err := zip.OpenReader(jar)
		require.NoError(b, err)
		defer z.Close()
		b.ReportAllocs()
		for b.Loop() {
			for _, f := range z.File {
				r, err := f.Open()
				require.NoError(b, err)
				_, err = io.ReadFull(r, make([]byte, f.UncompressedSize64))
				require.NoError(b, err)
				require.NoError(b, r.Close())
			}
		}
	})
}

// BenchmarkNestedJarRead finds and reads one class, of a jar on its own and of the same jar inside another.
func BenchmarkNestedJarRead(b *testing.B) {
	plain := jarOfJavaUtil(b)
	inner, err := os.ReadFile(plain)
	require.NoError(b, err)
	nested := testjdk.Jar(b, "app.jar", testjdk.Files{"BOOT-INF/lib/util.jar": string(inner)}) + "!/BOOT-INF/lib/util.jar"
	for _, jar := range [][2]string{{"plain", plain}, {"nested", nested}} {
		b.Run(jar[0], func(b *testing.B) {
			s, err := classpath.Open(jar[1])
			require.NoError(b, err)
			defer s.Close()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.ReadFile("java/util/Optional.class"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPathLookup asks for 1,000 names spread evenly over the jars. All the
// jars share one package, the worst case for an index by folder.
func BenchmarkPathLookup(b *testing.B) {
	const classesPerJar, queries = 100, 1000
	name := func(jar, class int) string {
		return fmt.Sprintf("com/example/shared/Jar%04dClass%03d.class", jar, class)
	}
	for _, jars := range []int{10, 1000} {
		dir := b.TempDir()
		for jar := range jars {
			files := testjdk.Files{}
			for class := range classesPerJar {
				files[name(jar, class)] = ""
			}
			require.NoError(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(jar, ".jar")), []byte(testjdk.Zip(b, files)), 0o644))
		}
		p := classpath.OpenPath(filepath.Join(dir, "*"), classpath.Options{Release: 17})
		for i, outcome := range []string{"hit", "miss"} {
			var names [queries]string
			for q := range names {
				names[q] = name(q%jars, q/jars+i*classesPerJar)
				_, found := p.Find(names[q])
				require.Equal(b, outcome == "hit", found)
			}
			b.Run(fmt.Sprintf("%s/jars=%d", outcome, jars), func(b *testing.B) {
				b.ReportAllocs()
				for q := 0; b.Loop(); q++ {
					p.Find(names[q%queries])
				}
			})
		}
		require.NoError(b, p.Close())
	}
}

func BenchmarkImage(b *testing.B) {
	jdk := testjdk.Default(b)
	b.Run("open", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			image, err := jdk.OpenImage()
			require.NoError(b, err)
			require.NoError(b, image.Close())
		}
	})
	image := jdk.Image(b)
	b.Run("read", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			e, _ := image.Find("java.base", "java/util/Optional.class")
			_, err := e.Read()
			require.NoError(b, err)
		}
	})
}
