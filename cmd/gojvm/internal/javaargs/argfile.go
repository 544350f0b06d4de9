package javaargs

// ReadArgFile returns the arguments in an @argfile, for the commands that take java's options and run nothing.
func ReadArgFile(name string) ([]string, error) { return readArgFile(name) }
