// Package runnable says on which JDKs programs can run.
package runnable

import "fmt"

// Check refuses a JDK whose class library the natives were not written for.
func Check(home string, release int) error {
	if release != 17 && release != 21 && release != 25 {
		return fmt.Errorf("%s is JDK %d, but running needs JDK 17, 21 or 25: name one with --java-home or JAVA_HOME", home, release)
	}
	return nil
}
