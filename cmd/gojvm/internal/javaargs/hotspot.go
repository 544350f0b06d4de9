package javaargs

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
)

// hotspotFlags has the names that -XX takes in the supported releases, as -XX:+PrintFlagsFinal lists them.
//
//go:embed hotspot_flags.txt
var hotspotFlags string

// warnOfUnknownFlags notes the -XX options that HotSpot would refuse, since a misspelt limit is silently no limit.
func (p *parser) warnOfUnknownFlags() {
	if slices.Contains(p.Config.InputArguments, "-XX:+IgnoreUnrecognizedVMOptions") {
		return
	}
	for _, arg := range p.Config.InputArguments {
		if option, isFlag := strings.CutPrefix(arg, "-XX:"); isFlag && !isHotSpotFlag(option) {
			p.Notes = append(p.Notes, "gojvm: warning: Unrecognized VM option '"+printable.String(strings.TrimLeft(option, "+-"))+"' is ignored")
		}
	}
}

func isHotSpotFlag(option string) bool {
	name := strings.TrimLeft(option, "+-")
	if end := strings.IndexAny(name, "=:"); end >= 0 {
		name = name[:end]
	}
	for known := range strings.FieldsSeq(hotspotFlags) {
		if known == name {
			return true
		}
	}
	return false
}
