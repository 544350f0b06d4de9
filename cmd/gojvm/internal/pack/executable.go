package pack

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"time"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/internal/packed"
	"github.com/gojvm/gojvm/interp"
)

// An executable is gojvm's own, followed by a zip archive, so that unzip gets at the JDK's
// legal notices. The entries are stored, and read in place. The archive's comment ends the file.
const marker = "Packed by gojvm. The JDK's licences are in jdk/legal.\n"

const ownExecutable = "/proc/self/exe"

// WriteExecutable writes a copy of the running program, with the pack appended.
func (p *Pack) WriteExecutable(ctx context.Context, out io.Writer) error {
	if runtime.GOOS != "linux" {
		return errors.New("pack -o copies gojvm itself, and so needs Linux; --assets works here")
	}
	self, err := os.ReadFile(ownExecutable)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<20)
	if _, err := buffered.Write(self); err != nil {
		return err
	}
	archive := zip.NewWriter(buffered)
	archive.SetOffset(int64(len(self)))
	for _, f := range p.files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: f.name, Method: zip.Store, Modified: time.Date(1980, 2, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			err = cmp.Or(ctx.Err(), f.write(entry))
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(archive.SetComment(marker), archive.Close(), buffered.Flush())
}

// IsStatic reports whether the running program, and so what WriteExecutable writes, needs no C library.
func IsStatic() bool {
	self, err := elf.Open(ownExecutable)
	if err != nil {
		return true // and WriteExecutable fails
	}
	defer self.Close()
	return !slices.ContainsFunc(self.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}

// OwnFiles returns what is packed in the running program, or nil.
func OwnFiles() fs.FS {
	self, err := os.Open(ownExecutable)
	if err != nil {
		return nil
	}
	end := make([]byte, len(marker))
	size, err := self.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = self.ReadAt(end, size-int64(len(end)))
	}
	if err != nil || string(end) != marker {
		_ = self.Close() // only ever read
		return nil
	}
	a := &archive{file: self, entries: map[string]*zip.File{}}
	if a.listing, a.err = zip.NewReader(self, size); a.err == nil {
		for _, f := range a.listing.File {
			a.entries[f.Name] = f
		}
	}
	return a
}

// An archive differs from a zip.Reader in that its files can be read at any offset.
type archive struct {
	file    *os.File
	listing *zip.Reader
	entries map[string]*zip.File
	err     error
}

func (a *archive) Open(name string) (fs.File, error) {
	f := a.entries[name]
	switch {
	case a.err != nil:
		return nil, fmt.Errorf("the executable is damaged: %w", a.err)
	case f == nil:
		return a.listing.Open(name) // a folder, or the error
	}
	offset, err := f.DataOffset()
	if err != nil {
		return nil, err
	}
	return storedFile{io.NewSectionReader(a.file, offset, int64(f.CompressedSize64)), f}, nil
}

type storedFile struct {
	*io.SectionReader
	header *zip.File
}

func (f storedFile) Stat() (fs.FileInfo, error) { return f.header.FileInfo(), nil }
func (f storedFile) Close() error               { return nil }

// Command is the command line that runs a packed program. Its own arguments are all for the program.
func Command(files fs.FS, args []string, lookupEnv func(string) (string, bool)) (*javaargs.Command, error) {
	m, err := packed.ReadManifest(files, ".")
	if err != nil {
		return nil, err
	}
	config, err := interp.PackedConfig(files, ".")
	if err != nil {
		return nil, err
	}
	program := []string{m.MainClass}
	if m.MainClass == "" {
		program = []string{"-jar", path.Join(packed.GuestRoot, m.ClassPath[0])}
	}
	command, err := javaargs.Parse(slices.Concat(m.Options, program, m.Args, args), lookupEnv)
	if err != nil {
		return nil, err
	}
	command.Config.FS, command.Config.JavaHome, command.Config.ClassPath = config.FS, config.JavaHome, config.ClassPath
	command.Layout.ClassPath, command.Layout.JarIsOnPath = "", true
	return command, nil
}
