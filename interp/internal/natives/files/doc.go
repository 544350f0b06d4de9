// Package files has the natives of java.io's files, of sun.nio.fs and of file channels.
package files
