//go:build linux

package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// An Access is what a call does with a path.
type Access int

const (
	// Look reads a file's attributes. The folders on the way to an allowed one allow it too.
	Look Access = iota
	// Read reads a file, or lists a folder.
	Read
	// Write makes, changes or removes a file.
	Write
	// Relink is a Write that may change where other paths lead.
	Relink
)

// A Path is a file that a call is about to use.
type Path struct {
	Name   string
	Access Access
	// NoFollow says that the call works on a symbolic link itself.
	NoFollow bool
}

type gate struct {
	policy *Policy

	resolveRoots       sync.Once
	readable, writable []string
	// names keeps the guest from moving a link between a check and its call.
	names sync.RWMutex
}

// LimitsFiles reports whether some paths are refused.
func (h *Host) LimitsFiles() bool { return h.gate.policy.LimitFiles }

// Permit makes a call, which must run no Java code, if the policy allows its paths. It repeats one that is interrupted.
func (h *Host) Permit(t *machine.Thread, call func() error, paths ...Path) error {
	if !h.LimitsFiles() {
		return Repeat(call)
	}
	h.gate.resolveRoots.Do(h.resolveRoots)
	refused, err := h.gate.pass(call, paths)
	if refused == nil {
		return err
	}
	verb := "read"
	if refused.Access >= Write {
		verb = "write"
	}
	return t.Throw(SecurityException, "not allowed to "+verb+" "+Text(refused.Name))
}

// Allows reports whether the policy allows a path just now.
func (h *Host) Allows(path Path) bool {
	if !h.LimitsFiles() {
		return true
	}
	h.gate.resolveRoots.Do(h.resolveRoots)
	return h.gate.allows(path)
}

func (g *gate) pass(call func() error, paths []Path) (refused *Path, err error) {
	lock := g.names.RLocker()
	if slices.ContainsFunc(paths, func(p Path) bool { return p.Access == Relink }) {
		lock = &g.names
	}
	lock.Lock()
	defer lock.Unlock()
	for _, p := range paths {
		if !g.allows(p) {
			return &p, nil
		}
	}
	return nil, Repeat(call)
}

func (g *gate) allows(p Path) bool {
	target, ok := resolve(p.Name, !p.NoFollow)
	roots := g.readable
	if p.Access >= Write {
		roots = g.writable
	}
	return ok && slices.ContainsFunc(roots, func(root string) bool {
		if p.Access == Relink && target == root && isFolder(root) {
			return false // only what is beneath a folder may be removed
		}
		return within(root, target) || p.Access == Look && within(target, root)
	})
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

func (h *Host) resolveRoots() {
	g := &h.gate
	g.writable = resolveAll(g.policy.Write)
	g.readable = slices.Concat(g.writable, resolveAll(g.policy.Read), resolveAll(h.libraryFiles()))
}

// libraryFiles are those that the class library reads for its own needs.
func (h *Host) libraryFiles() []string {
	files := []string{"/dev/random", "/dev/urandom"}
	home := h.vm.Options.Loading.JDK.Home
	if home == "" {
		return files
	}
	// Distributions keep the configuration elsewhere, behind links.
	_ = filepath.WalkDir(home+"/", func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type() == os.ModeSymlink {
			files = append(files, path)
		}
		return nil
	})
	return append(files, home)
}

func resolveAll(paths []string) (resolved []string) {
	for _, path := range paths {
		if target, ok := resolve(path, true); ok && path != "" {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

// resolve finds where the kernel would take a path, whose end need not exist.
// It fails if it cannot tell.
func resolve(path string, followLast bool) (string, bool) {
	const maxLinks = 40 // the kernel's MAXSYMLINKS
	at := "/"
	if !filepath.IsAbs(path) {
		var err error
		if at, err = unix.Getwd(); err != nil {
			return "", false
		}
	}
	for links, more := 0, true; more; {
		var name string
		name, path, more = strings.Cut(path, "/")
		next := filepath.Join(at, name)
		if !more && !followLast {
			return next, true
		}
		target, err := os.Readlink(next)
		if err != nil {
			if Errno(err) == unix.ENAMETOOLONG && len(next) >= unix.PathMax {
				return "", false // the kernel gets this deep through links, and we cannot follow
			}
			at = next
			continue
		}
		if links++; links > maxLinks {
			return next, true // the call fails with ELOOP
		}
		if filepath.IsAbs(target) {
			at = "/"
		}
		if more {
			target += "/" + path
		}
		path, more = target, true
	}
	return at, true
}

// PermitNetwork fails if the policy denies the network.
func (h *Host) PermitNetwork(t *machine.Thread) error {
	if h.gate.policy.DenyNetwork {
		return t.Throw(SecurityException, "not allowed to use the network")
	}
	return nil
}

// PermitProcesses fails if the policy denies other processes.
func (h *Host) PermitProcesses(t *machine.Thread) error {
	if h.gate.policy.DenyProcesses {
		return t.Throw(SecurityException, "not allowed to use other processes")
	}
	return nil
}
