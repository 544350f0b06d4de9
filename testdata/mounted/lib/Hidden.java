package lib;

/** A class that tests put where the program may not see it. */
public class Hidden {}
