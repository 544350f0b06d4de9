package goruntime

// StoreFence makes earlier stores visible before later ones.
func StoreFence()
