// Command dist writes the archives of a release. The same commit and release of Go give the same bytes.
//
//	go run ./scripts/dist DIR [OS/ARCH[/jni]...]
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

const everyBuild = "linux/amd64 linux/arm64 linux/amd64/jni linux/arm64/jni darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: dist DIR [OS/ARCH[/jni]...]")
	}
	builds := os.Args[2:]
	if len(builds) == 0 {
		builds = strings.Fields(everyBuild)
	}
	if err := release(os.Args[1], builds); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(dir string, builds []string) error {
	scratch, err := os.MkdirTemp("", "gojvm-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	common, err := commonFiles(scratch)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, text := range builds {
		b, err := parseBuild(text)
		if err != nil {
			return err
		}
		content, err := b.files(scratch)
		if err != nil {
			return err
		}
		maps.Copy(content, common)
		name, archive, err := b.archive(content)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive, 0o644); err != nil {
			return err
		}
		log.Print(filepath.Join(dir, name))
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums, 0o644)
}
