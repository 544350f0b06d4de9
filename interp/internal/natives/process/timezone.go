//go:build linux

package process

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindTimeZone(b *machine.Bindings) {
	b.Native("getSystemTimeZoneID", func(*machine.Thread, machine.Args) (heap.Value, error) {
		zone := os.Getenv("TZ")
		if zone == "" {
			zone = configuredZone("/etc/localtime", "/usr/share/zoneinfo")
		}
		if zone == "" {
			return heap.Ref(nil), nil
		}
		return heap.Ref(host.NewString(b.VM, strings.TrimPrefix(strings.TrimPrefix(zone, ":"), "posix/"))), nil
	})
	b.Native("getSystemGMTOffsetID", func(*machine.Thread, machine.Args) (heap.Value, error) {
		now := time.Now()
		if zone := ruleZone(os.Getenv("TZ")); zone != nil {
			now = now.In(zone)
		}
		return heap.Ref(b.VM.NewString("GMT" + strings.TrimSuffix(now.Format("Z07:00"), "Z"))), nil
	})
}

// configuredZone names the zone that localtime links to or is a copy of, or returns "".
func configuredZone(localtime, database string) (zone string) {
	if target, err := os.Readlink(localtime); err == nil {
		if _, zone, ok := strings.Cut(filepath.Clean(target), "zoneinfo/"); ok {
			return zone
		}
	}
	rules, err := os.ReadFile(localtime)
	if err != nil {
		return ""
	}
	matches := func(name string) bool {
		candidate, err := os.ReadFile(filepath.Join(database, name))
		return err == nil && bytes.Equal(candidate, rules)
	}
	if matches("UTC") {
		return "UTC"
	}
	_ = fs.WalkDir(os.DirFS(database), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != "posixrules" && name != "localtime" && matches(name) {
			zone = name
			return fs.SkipAll
		}
		return nil
	})
	return zone
}

// ruleZone reads a POSIX rule such as "CET-1CEST,M3.5.0,M10.5.0/3", or returns nil.
// Go parses those only at the end of a zone file (RFC 8536), so it gets an empty one.
func ruleZone(rule string) *time.Location {
	if !strings.ContainsAny(rule, "0123456789") || strings.HasPrefix(rule, ":") {
		return nil
	}
	const oneTypeAndOneChar = "\x00\x00\x00\x01\x00\x00\x00\x01"
	block := "TZif2" + strings.Repeat("\x00", 15+4*4) + oneTypeAndOneChar + strings.Repeat("\x00", 6+1)
	zone, _ := time.LoadLocationFromTZData(rule, []byte(block+block+"\n"+rule+"\n"))
	return zone
}
