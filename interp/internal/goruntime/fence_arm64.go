package goruntime

// ReordersStores says that other threads may see a thread's stores in another order.
const ReordersStores = true

// StoreFence makes earlier stores visible before later ones.
func StoreFence()
