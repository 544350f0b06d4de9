package np;

public class Other {}
