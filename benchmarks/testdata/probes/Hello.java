/** With an argument it waits for the end of its input, so that its memory can be read. */
public class Hello {
    public static void main(String[] args) throws Exception {
        System.out.println("Hello, World");
        if (args.length > 0) System.in.read();
    }
}
