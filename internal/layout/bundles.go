package layout

import "errors"

// addBundles is to install Options.Bundles, and set Loader, Loaders, Own, Wires, Notes and diagnose.
func (l *Layout) addBundles() error { return errors.New("--bundles is not supported yet") }
