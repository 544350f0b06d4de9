package linkage

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// WriteSARIF writes the errors, and the warnings too if all is set, as a SARIF 2.1.0 log. A finding's
// location is its source file relative to the source root, such as "a/B.java", or else its jar.
func (r *Report) WriteSARIF(w io.Writer, all bool) error {
	var kinds []string
	rules, results := []object{}, []object{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Severity != Error && !all {
			continue
		}
		if !slices.Contains(kinds, f.Error) {
			kinds = append(kinds, f.Error)
			rules = append(rules, object{"id": f.Error, "shortDescription": object{"text": f.Error[strings.LastIndexByte(f.Error, '.')+1:]}})
		}
		results = append(results, f.sarif(slices.Index(kinds, f.Error)))
	}
	return newEncoder(w, "  ").Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "gojvm check", "rules": rules}}, "results": results}},
	})
}

func (f *Finding) sarif(rule int) object {
	at := Frame{Class: f.Class}
	if f.At != nil {
		at = *f.At
	}
	location := at.sarif()
	if at.File == "" {
		archive, _, _ := strings.Cut(f.From.Location, "!/")
		location["physicalLocation"] = object{"artifactLocation": object{"uri": uri(filepath.ToSlash(archive))}}
	}
	// SARIF gives braces and brackets in a message a meaning.
	text := strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`).Replace(fmt.Sprintf("%s: %s. Likely cause: %s.", f.Error, strings.TrimSuffix(f.Message, "."), f.Cause))
	result := object{
		"ruleId": f.Error, "ruleIndex": rule, "level": f.Severity, "message": object{"text": text}, "locations": []object{location},
		"partialFingerprints": object{"gojvm/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", f.identity())))},
		"properties":          object{"from": f.From, "to": f.To, "target": f.Target},
	}
	if len(f.Chain) > 0 {
		frames := []object{{"location": at.sarif()}}
		for _, frame := range f.Chain {
			frames = append(frames, object{"location": frame.sarif()})
		}
		result["stacks"] = []object{{"frames": frames}}
	}
	return result
}

func (f Frame) sarif() object {
	location := object{"logicalLocations": []object{{"fullyQualifiedName": strings.TrimSuffix(f.Class+"."+f.Method, ".")}}}
	if f.File != "" {
		folder := strings.ReplaceAll(f.Class[:strings.LastIndexByte(f.Class, '.')+1], ".", "/")
		physical := object{"artifactLocation": object{"uri": uri(folder + filepath.Base(f.File))}}
		if f.Line > 0 {
			physical["region"] = object{"startLine": f.Line}
		}
		location["physicalLocation"] = physical
	}
	return location
}

// uri escapes a slash-separated path as a URI reference.
func uri(path string) string { return (&url.URL{Path: path}).String() }
