package linkage

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// WriteSARIF writes the errors, and the warnings too if all is set, as a SARIF 2.1.0 log. A finding's
// location is its source file relative to the source root, such as "a/B.java", or else its jar.
func (r *Report) WriteSARIF(w io.Writer, all bool) error { return r.writeSARIF(w, all, nil) }

// WriteSARIFIn is WriteSARIF with paths relative to a checkout, as GitHub needs them. A finding in a library is
// placed at the application's call that leads to it or, if there is none, in the build file.
func (r *Report) WriteSARIFIn(w io.Writer, all bool, checkout string) error {
	files, err := readCheckout(checkout)
	if err != nil {
		return err
	}
	return r.writeSARIF(w, all, files)
}

func (r *Report) writeSARIF(w io.Writer, all bool, files *checkout) error {
	var kinds []string
	rules, results := []object{}, []object{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Severity != Error && !all {
			continue
		}
		if !slices.Contains(kinds, f.Error) {
			kinds, rules = append(kinds, f.Error), append(rules, sarifRule(f.Error))
		}
		results = append(results, f.sarif(slices.Index(kinds, f.Error), files))
	}
	return newEncoder(w, "  ").Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "gojvm check", "rules": rules}}, "results": results}},
	})
}

func sarifRule(kind string) object {
	description := "The JVM would throw " + kind + " here: the classes that are deployed together do not fit each other."
	if kind == DuplicateClass {
		description = "Two jars have different copies of a class, and one hides the other."
	}
	return object{
		"id": kind, "shortDescription": object{"text": kind[strings.LastIndexByte(kind, '.')+1:]}, "fullDescription": object{"text": description},
		"help": object{"text": "The message names the likely cause. Align the version of the jar that it names, add the one that is missing, " +
			"or accept the finding with gojvm check --write-baseline. gojvm check --rules explains the rule that the message ends with."},
	}
}

func (f *Finding) sarif(rule int, files *checkout) object {
	frames := []Frame{{Class: f.Class}}
	if f.At != nil {
		frames[0] = *f.At
	}
	frames = append(frames, f.Chain...)
	location := frames[0].sarif(files, f)
	for _, frame := range frames {
		if file := frame.sarif(files, f)["physicalLocation"]; file != nil && files != nil {
			location["physicalLocation"] = file
			break
		}
	}
	if location["physicalLocation"] == nil {
		location["physicalLocation"] = physical(files.lastResort(f))
	}
	// SARIF gives braces and brackets in a message a meaning.
	text := strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`).Replace(
		fmt.Sprintf("%s: %s, at %s. Likely cause: %s. Rule: %s.", f.Error, strings.TrimSuffix(f.Message, "."), frames[0], f.Cause, f.Rule))
	result := object{
		"ruleId": f.Error, "ruleIndex": rule, "level": f.Severity, "message": object{"text": text}, "locations": []object{location},
		"partialFingerprints": object{"gojvm/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", f.identity())))},
		"properties":          object{"from": f.From, "to": f.To, "target": f.Target, "rule": f.Rule},
	}
	if len(f.Chain) > 0 {
		var stack []object
		for _, frame := range frames {
			stack = append(stack, object{"location": frame.sarif(files, f)})
		}
		result["stacks"] = []object{{"frames": stack}}
	}
	return result
}

func (f Frame) sarif(files *checkout, of *Finding) object {
	location := object{"logicalLocations": []object{{"fullyQualifiedName": strings.TrimSuffix(f.Class+"."+f.Method, ".")}}}
	folder, outer := path.Split(strings.ReplaceAll(f.Class, ".", "/"))
	outer, _, _ = strings.Cut(outer, "$")
	var file string
	switch {
	case files == nil && f.File != "":
		file = folder + filepath.Base(f.File)
	case files != nil && f.File != "":
		file = files.source(folder, filepath.Base(f.File), of.From.Location)
	case files != nil:
		file = files.source(folder, outer+".java", of.From.Location)
	}
	if file != "" {
		location["physicalLocation"] = physical(file, f.Line)
	}
	return location
}

// physical takes a slash-separated path. GitHub wants a line, so with none it gives the first.
func physical(file string, line int) object {
	return object{"artifactLocation": object{"uri": (&url.URL{Path: file}).String()}, "region": object{"startLine": max(line, 1)}}
}
