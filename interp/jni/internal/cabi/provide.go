//go:build linux && (amd64 || arm64)

package cabi

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Provide loads a shared library of that name which has no code: its symbols are the
// given addresses, all of one version. Libraries that need the name then take it, and no file.
func Provide(name, version string, symbols map[string]uintptr) error {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("%s: memfd_create: %w", name, err)
	}
	// The file stays open, since the dynamic loader takes libraries of one path for the same.
	if _, err := unix.Write(fd, symbolLibrary(name, version, symbols)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	_, err = open(fmt.Sprintf("/proc/self/fd/%d", fd), purego.RTLD_NOW|purego.RTLD_GLOBAL)
	return err
}

// An image is an ELF file that is being written.
type image []byte

// add appends data, aligned, and returns its offset.
func (m *image) add(data any) uint64 {
	offset := (len(*m) + wordSize - 1) &^ (wordSize - 1)
	*m, _ = binary.Append(append(*m, make([]byte, offset-len(*m))...), binary.LittleEndian, data) // its size is fixed
	return uint64(offset)
}

type stringTable []byte

func (t *stringTable) add(text string) uint32 {
	offset := len(*t)
	*t = append(append(*t, text...), 0)
	return uint32(offset)
}

// versionDefinition is an Elf64_Verdef with its one Elf64_Verdaux.
type versionDefinition struct {
	Revision, Flags, Index, Names    uint16
	Hash, ToName, ToNext, Name, Last uint32
}

func symbolLibrary(name, version string, symbols map[string]uintptr) []byte {
	const headerSize, segmentSize, symbolSize, definitionSize, segments, versionIndex = 64, 56, 24, 28, 3, 2
	names := stringTable{0}
	table, versions := []elf.Sym64{{}}, []uint16{0}
	hash := []uint32{1, uint32(len(symbols) + 1), uint32(len(symbols)), 0} // one bucket, whose chain counts down
	for i, symbol := range slices.Sorted(maps.Keys(symbols)) {
		table = append(table, elf.Sym64{
			Name: names.add(symbol), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: uint16(elf.SHN_ABS), Value: uint64(symbols[symbol]),
		})
		versions, hash = append(versions, versionIndex), append(hash, uint32(i))
	}
	ownName := names.add(name)
	definitions := []versionDefinition{
		{1, uint16(elf.VER_FLG_BASE), 1, 1, elfHash(name), definitionSize - 8, definitionSize, ownName, 0},
		{1, 0, versionIndex, 1, elfHash(version), definitionSize - 8, 0, names.add(version), 0},
	}

	body := make(image, headerSize+segments*segmentSize)
	entry := func(tag elf.DynTag, value uint64) elf.Dyn64 { return elf.Dyn64{Tag: int64(tag), Val: value} }
	dynamic := body.add([]elf.Dyn64{
		entry(elf.DT_SONAME, uint64(ownName)),
		entry(elf.DT_HASH, body.add(hash)),
		entry(elf.DT_SYMTAB, body.add(table)), entry(elf.DT_SYMENT, symbolSize),
		entry(elf.DT_STRTAB, body.add([]byte(names))), entry(elf.DT_STRSZ, uint64(len(names))),
		entry(elf.DT_VERSYM, body.add(versions)),
		entry(elf.DT_VERDEF, body.add(definitions)), entry(elf.DT_VERDEFNUM, uint64(len(definitions))),
		entry(elf.DT_NULL, 0),
	})

	var head image
	head.add(elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_DYN), Machine: uint16(elfMachine), Version: uint32(elf.EV_CURRENT),
		Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: segments,
	})
	size, access := uint64(len(body)), uint32(elf.PF_R|elf.PF_W)
	head.add([segments]elf.Prog64{
		{Type: uint32(elf.PT_LOAD), Flags: access, Filesz: size, Memsz: size, Align: uint64(os.Getpagesize())},
		{Type: uint32(elf.PT_DYNAMIC), Flags: access, Off: dynamic, Vaddr: dynamic, Filesz: size - dynamic, Memsz: size - dynamic, Align: wordSize},
		{Type: uint32(elf.PT_GNU_STACK), Flags: access}, // or stacks would be made executable
	})
	copy(body, head)
	return body
}

// elfHash is the hash function of the System V ABI.
func elfHash(name string) (hash uint32) {
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		top := hash & 0xf0000000
		hash = (hash ^ top>>24) &^ top
	}
	return hash
}
