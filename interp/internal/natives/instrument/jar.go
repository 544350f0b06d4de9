package instrument

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// The manifest headers that name an agent's class, by the way in which it is started.
const (
	PremainHeader  = "Premain-Class"
	attachHeader   = "Agent-Class"
	launcherHeader = "Launcher-Agent-Class"
)

// A Jar is an agent that has yet to start.
type Jar struct {
	Path string
	// BootPath lists the files and folders of Boot-Class-Path that exist.
	BootPath []string

	class   string
	options *string // nil if there is no equals sign

	canRedefine, canRetransform, canPrefix bool
}

// OpenJar reads the manifest of "JAR" or "JAR=OPTIONS", whose class is in that header.
func OpenJar(argument, header string) (Jar, error) {
	path, options, hasOptions := strings.Cut(argument, "=")
	if !hasOptions {
		return openJar(path, nil, header)
	}
	return openJar(path, &options, header)
}

func openJar(path string, options *string, header string) (Jar, error) {
	manifest, err := readManifest(path)
	if err != nil {
		return Jar{}, fmt.Errorf("Error opening zip file or JAR manifest missing : %s\nCaused by: %w", path, err) //nolint:staticcheck // java's words
	}
	can := func(what string) bool { return strings.EqualFold(strings.TrimSpace(manifest.Get("Can-"+what)), "true") }
	jar := Jar{
		Path: path, class: strings.TrimSpace(manifest.Get(header)), options: options,
		canRedefine: can("Redefine-Classes"), canRetransform: can("Retransform-Classes"), canPrefix: can("Set-Native-Method-Prefix"),
	}
	if jar.class == "" {
		return Jar{}, fmt.Errorf("Failed to find %s manifest attribute in %s", header, path) //nolint:staticcheck // java's words
	}
	for uri := range strings.FieldsSeq(manifest.Get("Boot-Class-Path")) {
		if file, ok := bootEntry(path, uri); ok {
			jar.BootPath = append(jar.BootPath, file)
		}
	}
	return jar, nil
}

func readManifest(path string) (*classpath.Manifest, error) {
	source, err := classpath.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if source.Kind() != classpath.Jar {
		return nil, errors.New("it is not a jar")
	}
	manifest, err := source.Manifest()
	if err == nil && manifest == nil {
		err = errors.New("it has no manifest")
	}
	return manifest, err
}

// bootEntry resolves the path of a URI against the real folder of the agent's jar.
func bootEntry(jar, uri string) (file string, exists bool) {
	uri, _, _ = strings.Cut(uri, "?")
	file, err := url.PathUnescape(uri)
	if err != nil {
		return "", false
	}
	if !filepath.IsAbs(file) {
		if jar, err = filepath.EvalSymlinks(jar); err != nil {
			return "", false
		}
		file = filepath.Join(filepath.Dir(jar), file)
	}
	_, err = os.Stat(file)
	return file, err == nil
}
