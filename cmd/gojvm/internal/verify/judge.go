package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/verifier"
)

// A Status sums up a result.
type Status string

// The statuses, as the JSON form writes them.
const (
	Passed     Status = "passed"
	Skipped    Status = "skipped"    // it is for a later release, so this JDK never reads it
	Invalid    Status = "invalid"    // the fault is its own
	Incomplete Status = "incomplete" // a class that it needs is missing
	Blocked    Status = "blocked"    // a class that it needs is invalid
	Unreadable Status = "unreadable"
)

// A Result is the verdict on one class file. Class names are binary names in UTF-8.
type Result struct {
	Class  string `json:"class"`
	Source string `json:"source"`
	OK     bool   `json:"ok"`
	Status Status `json:"status"`

	Error   string `json:"error,omitempty"` // the Java error
	Message string `json:"message,omitempty"`
	Needs   string `json:"needs,omitempty"` // the class that is missing or invalid

	Fault       *Fault       `json:"fault,omitempty"`
	Assumptions []Assumption `json:"assumptions,omitempty"`

	rejection *verifier.Error
}

// A Fault is the place in its own code for which a class was rejected.
type Fault struct {
	Method     string `json:"method"`
	Descriptor string `json:"descriptor"`
	Offset     int    `json:"offset"`
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"`
	Expected   string `json:"expected,omitempty"`
	Found      string `json:"found,omitempty"`
	Section    string `json:"section"`
}

// An Assumption is something that the verdict takes on trust about a missing class.
type Assumption struct {
	Missing string `json:"missing"`
	Claim   string `json:"claim"`
}

// maxRetained bounds the bytes of classes that stay loaded only to save reading them twice.
const maxRetained = 64 << 20

func displayName(internal string) string {
	return classfile.BinaryName(classfile.DecodeString(internal))
}

func (j *Job) judge(ctx context.Context, file classFile) Result {
	name := file.path[:len(file.path)-len(path.Ext(file.path))]
	r := Result{Class: classfile.BinaryName(name), Source: cmp.Or(file.typed, file.entry.Location()), OK: true, Status: Passed}
	if file.since > j.targets.release {
		r.Status, r.Message = Skipped, fmt.Sprintf("only Java %d and later read it", file.since)
		return r
	}
	if class := j.loaded(ctx, file, classfile.EncodeString(name)); class != nil {
		r.fail(class.Link(ctx))
		return r
	}

	data, err := file.entry.Read()
	if err != nil {
		r.fail(err)
		return r
	}
	if name == "module-info" || strings.HasSuffix(name, "/module-info") {
		if isModule, err := checkModule(data); isModule {
			r.fail(err)
			return r
		}
	}
	class, err := j.loaderFor(file).Verify(ctx, "", data, func(a verifier.Assumption) {
		r.Assumptions = append(r.Assumptions, Assumption{displayName(a.Missing), displayName(a.From) + " is assignable to " + displayName(a.To)})
	})
	if class != nil {
		r.Class = displayName(class.Name())
		for _, missing := range class.Assumptions() {
			r.Assumptions = append(r.Assumptions, Assumption{displayName(missing), r.Class + " may inherit from it"})
		}
	} else if parsed, err := classfile.Parse(data); err == nil && parsed.Name() != "" {
		r.Class = displayName(parsed.Name())
	}
	r.fail(err)
	return r
}

// loaded returns the loader's own class if that comes from this very file. Other
// classes may need it, and this way it is read and verified once.
func (j *Job) loaded(ctx context.Context, file classFile, name string) *loader.Class {
	if j.assuming || j.modules[file.module] != nil || j.targets.byPath[file.path] != file.entry {
		return nil
	}
	class := j.loader.Loaded(name)
	if class == nil && j.retained.Add(file.entry.Size()) <= maxRetained {
		class, _ = j.loader.Load(ctx, name) // the caller goes on to find the error
	}
	if class == nil || class.Source().Entry != file.entry {
		return nil
	}
	return class
}

// checkModule reads a module descriptor, which no JVM loads as a class.
func checkModule(data []byte) (isModule bool, err error) {
	file, err := classfile.Parse(data)
	if err != nil || !file.Flags.Has(classfile.AccModule) {
		return false, nil
	}
	if module, err := file.Module(); module == nil {
		message := "Module attribute not found"
		if err != nil {
			message = err.Error()
		}
		return true, &loader.Error{Kind: "java.lang.module.InvalidModuleDescriptorException", Message: message}
	}
	return true, nil
}

// fail records an error, if there is one.
func (r *Result) fail(err error) {
	if err == nil {
		return
	}
	r.OK = false
	failure, ok := errors.AsType[*loader.Error](err)
	if !ok {
		r.Status, r.Error, r.Message = Unreadable, "java.io.IOException", err.Error()
		return
	}
	r.Status, r.Error, r.Message = Invalid, failure.Kind, classfile.DecodeString(failure.Message)
	switch culprit := displayName(failure.Class); {
	case errors.Is(failure.Cause, loader.ErrNotFound):
		r.Status, r.Needs = Incomplete, displayName(failure.Target)
	case culprit != "" && culprit != r.Class && failure.Kind != loader.ClassCircularityError:
		r.Status, r.Needs = Blocked, culprit
	default:
		if e, ok := errors.AsType[*verifier.Error](err); ok {
			text := classfile.DecodeString
			r.rejection = e
			r.Fault = &Fault{text(e.Method), text(e.Descriptor), e.PC, text(e.SourceFile), max(e.Line, 0), text(e.Expected), text(e.Found), e.Section}
		}
	}
}
