package own;

public class Member {}
