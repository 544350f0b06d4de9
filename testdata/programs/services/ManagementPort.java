// The JMX port that a start script asks for.
// flags: -Dcom.sun.management.jmxremote.port=0 -Dcom.sun.management.jmxremote.host=127.0.0.1 -Djava.rmi.server.hostname=127.0.0.1
// flags: -Dcom.sun.management.jmxremote.authenticate=false -Dcom.sun.management.jmxremote.ssl=false
// flags: --add-modules jdk.management.agent --add-opens jdk.management.agent/jdk.internal.agent=ALL-UNNAMED
import java.lang.reflect.Field;
import java.util.Arrays;
import javax.management.ObjectName;
import javax.management.remote.*;

public class ManagementPort {
    public static void main(String[] args) throws Throwable {
        Field server = Class.forName("jdk.internal.agent.Agent").getDeclaredField("jmxServer");
        server.setAccessible(true);
        try (JMXConnector connector = JMXConnectorFactory.connect(((JMXConnectorServer) server.get(null)).getAddress())) {
            p(connector.getMBeanServerConnection().getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecName"));
        }
    }

    static void p(Object... values) {
        String line = Arrays.deepToString(values);
        System.out.println(line.substring(1, line.length() - 1));
    }
}
