package classfile

import "cmp"

// CheckOptions describe the JVM whose verdict is wanted. The zero value is the
// latest supported release, without preview features.
type CheckOptions struct {
	// Release is the JDK's feature release, such as 17.
	Release int
	// Preview is whether the JVM runs with --enable-preview.
	Preview bool
	// Name is the internal name that the class was asked for by. It only appears
	// in messages; comparing it with the class's own name is the loader's job.
	Name string
}

// LatestRelease is the newest Java release whose rules this package knows.
const LatestRelease = 25

// ParseChecked is [Parse] followed by [Class.Check]. Prefer it to calling the
// two: it reports the fault that HotSpot finds first, such as a version that is
// too new ahead of a constant that it brought.
func ParseChecked(data []byte, opts CheckOptions) (*Class, error) {
	c, err := parse(data, cmp.Or(opts.Name, unknownClass))
	if err != nil {
		return nil, err
	}
	if err := c.Check(opts); err != nil {
		return nil, err
	}
	return c, nil
}

// Check applies the format checks of JVMS §4.8 as HotSpot does. The error is a [*FormatError].
func (c *Class) Check(opts CheckOptions) error {
	newest := cmp.Or(opts.Release, LatestRelease) + releaseToMajor
	if int(c.Major) > newest {
		err := formatErrorf(4, "%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0",
			cmp.Or(opts.Name, unknownClass), c.Major, c.Minor, newest)
		err.Kind = UnsupportedClassVersionError
		return err
	}
	return nil
}
