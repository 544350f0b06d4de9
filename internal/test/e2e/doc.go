// Package e2e tests the gojvm command on real applications: Spring Boot, Tomcat and Felix.
// The tests have the build tag e2e; "make e2e" installs what they need and runs them.
package e2e
