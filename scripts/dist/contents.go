package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// files maps the paths in an archive to what they hold.
type files map[string][]byte

func (f files) add(name, source string) (err error) {
	f[name], err = os.ReadFile(source)
	return err
}

// A build is a command for one system.
type build struct{ command, tags, os, arch string }

func parseBuild(text string) (build, error) {
	switch parts := strings.Split(text, "/"); {
	case len(parts) == 2:
		return build{"gojvm", "", parts[0], parts[1]}, nil
	case len(parts) == 3 && parts[0] == "linux" && parts[2] == "jni":
		return build{"gojvm-jni", "jni", parts[0], parts[1]}, nil
	}
	return build{}, fmt.Errorf("%s is neither OS/ARCH nor linux/ARCH/jni", text)
}

func (b build) executable() string {
	if b.os == "windows" {
		return b.command + ".exe"
	}
	return b.command
}

// files compiles the command, and adds the licences of what is in it.
func (b build) files(scratch string) (files, error) {
	// The caller's own settings would change the bytes.
	settings := []string{"GOOS=" + b.os, "GOARCH=" + b.arch, "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT="}
	executable, profile := filepath.Join(scratch, b.executable()), "off"
	if b.os == "linux" { // the profile is of running Java
		profile = "auto"
	}
	if _, err := output(settings, "go", "build", "-trimpath", "-ldflags=-s -w", "-pgo="+profile, "-tags="+b.tags, "-o", executable, "./cmd/gojvm"); err != nil {
		return nil, err
	}
	content := files{}
	if err := content.add(b.executable(), executable); err != nil {
		return nil, err
	}
	return content, addLicenses(content, executable)
}

func addLicenses(content files, executable string) error {
	info, err := buildinfo.ReadFile(executable)
	if err != nil {
		return err
	}
	queries := map[string][]string{"go": {"env", "GOROOT"}}
	for _, module := range info.Deps {
		queries[module.Path] = []string{"list", "-m", "-f", "{{.Dir}}", module.Path}
	}
	for name, query := range queries {
		dir, err := output(nil, "go", query...)
		if err != nil {
			return err
		}
		found, _ := filepath.Glob(filepath.Join(strings.TrimSpace(dir), "LICENSE*"))
		if len(found) == 0 {
			return fmt.Errorf("%s has no file LICENSE", name)
		}
		if err := content.add("licenses/"+name+".txt", found[0]); err != nil {
			return err
		}
	}
	return nil
}

// commonFiles are the manual, its examples and the shell completions.
func commonFiles(scratch string) (files, error) {
	content := files{}
	tracked, err := output(nil, "git", "ls-files", "README.md", "CONTRIBUTING.md", "NOTICE", "docs", "examples/hierarchy", "examples/tutorial")
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsSeq(tracked) {
		if err := content.add(name, name); err != nil {
			return nil, err
		}
	}
	gojvm := filepath.Join(scratch, "host.exe")
	if _, err := output(nil, "go", "build", "-pgo=off", "-o", gojvm, "./cmd/gojvm"); err != nil {
		return nil, err
	}
	for shell, name := range map[string]string{"bash": "gojvm.bash", "zsh": "_gojvm", "fish": "gojvm.fish", "powershell": "gojvm.ps1"} {
		script, err := output(nil, gojvm, "completion", shell)
		if err != nil {
			return nil, err
		}
		content["completions/"+name] = []byte(script)
	}
	return content, nil
}

func output(settings []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), settings...), os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return string(out), nil
}
