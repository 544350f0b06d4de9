package goruntime

// StoreFence makes earlier stores visible before later ones, which on this processor they always are.
func StoreFence() {}
