package layout

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi"
)

// addBundles resolves a folder of bundles. With no bundle to start from, all of them are the application.
func (l *Layout) addBundles() (err error) {
	if l.opts.From == "" && l.opts.Running {
		return errors.New("--bundles needs --from, to say which bundle loads the main class")
	}
	if l.OSGi, err = osgi.Open(l.System, l.opts.Bundles, l.frameworkOptions()); err != nil {
		return err
	}
	l.closers = append(l.closers, l.OSGi)
	for _, b := range l.OSGi.Bundles() {
		l.addBundle(b)
	}
	if l.opts.From == "" {
		return nil
	}
	from, err := l.OSGi.Find(l.opts.From)
	switch {
	case err != nil:
		return err
	case !from.Resolved() && (l.opts.Running || from.IsFragment()):
		return from.Err()
	case from.IsFragment():
		return fmt.Errorf("%s is a fragment, which has no loader; use --from %s", from, from.Wires()[0].Provider)
	}
	l.Loader, l.Own, l.diagnose = from.Loader(), ownOf(from.Loader().Sources()), from.Diagnose
	return nil
}

// frameworkOptions reads the launching properties that change which class a bundle gets (OSGi Core §4.2.2).
func (l *Layout) frameworkOptions() osgi.Options {
	get := func(name string) string { return l.opts.Properties["org.osgi.framework."+name] }
	opts := osgi.Options{
		BootDelegation: cmp.Or(l.opts.BootDelegation, get("bootdelegation")), OSName: get("os.name"), Processor: get("processor"),
		SystemPackages: get("system.packages"), SystemPackagesExtra: get("system.packages.extra"),
		SystemCapabilitiesExtra: get("system.capabilities") + "," + get("system.capabilities.extra"),
	}
	if parent := get("bundle.parent"); parent == "app" || parent == "framework" {
		opts.Parent = l.System.App()
	}
	if get("bsnversion") == "multiple" {
		l.Warnings = append(l.Warnings, "org.osgi.framework.bsnversion is not followed: a bundle that repeats a name and version is left out")
	}
	return opts
}

func (l *Layout) addBundle(b *osgi.Bundle) {
	var refused *osgi.ResolveError
	if !b.Installed() && errors.As(b.Err(), &refused) {
		l.Warnings = append(l.Warnings, b.Location()+": "+refused.Failures[0].Reason)
	}
	if !b.IsFragment() {
		l.Loaders = append(l.Loaders, b.Loader())
	}
	if l.opts.From == "" && b.Loader() != nil {
		l.Own = append(l.Own, b.Loader().Sources()...)
	}
	if !l.opts.Running {
		l.drawBundle(b)
	}
}

func (l *Layout) drawBundle(b *osgi.Bundle) {
	if b.IsFragment() {
		if err := b.Err(); err != nil { // it has no loader to be drawn at
			system := l.OSGi.Bundles()[0].Loader()
			l.Notes[system] = append(l.Notes[system], "fragment "+strings.TrimPrefix(err.Error(), "bundle "))
		}
		return
	}
	notes := []string{fmt.Sprint("bundle ", b.ID())}
	if err := b.Err(); err != nil {
		notes = append(notes, err.Error())
	}
	for _, fragment := range b.Fragments() {
		notes = append(notes, "fragment "+fragment.String())
	}
	l.Notes[b.Loader()] = notes
	for _, w := range b.Wires() {
		label := w.Header + " " + w.Name
		if w.Header == "Import-Package" && w.Version != "0.0.0" {
			label += " " + w.Version
		}
		l.Wires = append(l.Wires, Wire{b.Loader(), w.Provider.Loader(), label})
	}
}
