module n {}
