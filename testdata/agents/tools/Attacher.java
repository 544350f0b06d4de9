import com.sun.tools.attach.VirtualMachine;

/** Attaches to a process, or to "self", and loads each JAR[=OPTIONS]. */
public class Attacher {
    public static void main(String[] args) throws Exception {
        VirtualMachine target = VirtualMachine.attach(args[0].equals("self") ? "" + ProcessHandle.current().pid() : args[0]);
        System.out.println(target.getSystemProperties().getProperty("role") + " "
                + target.getAgentProperties().getProperty("sun.java.command").split(" ")[0]);
        for (int i = 1; i < args.length; i++) {
            try {
                target.loadAgent(args[i]);
                System.out.println("loaded");
            } catch (Exception e) {
                System.out.println(e);
            }
        }
        target.detach();
    }
}
