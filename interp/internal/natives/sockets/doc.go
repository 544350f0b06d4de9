// Package sockets has the natives of the network: socket channels, selectors,
// addresses, name lookup and interfaces.
package sockets
