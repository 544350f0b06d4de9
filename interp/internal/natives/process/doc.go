// Package process has the natives about processes and their surroundings: child
// processes, the environment, the time zone, the user and the container.
package process
