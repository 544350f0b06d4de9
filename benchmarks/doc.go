// Package benchmarks times gojvm beside its peers. It has only benchmarks; those
// that start real programs need the build tag e2e. See docs/performance.md.
package benchmarks
