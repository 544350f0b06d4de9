// The JDK writes out the classes of lambdas if it is asked to.
// flags: -Djdk.internal.lambda.dumpProxyClasses=. -Djdk.invoke.LambdaMetafactory.dumpProxyClassFiles
import java.nio.file.*;

public class LambdaDump {
    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> {};
        int count = 0;
        for (Path file : Files.walk(Path.of(".")).toList()) {
            if (file.getFileName().toString().startsWith("LambdaDump$$Lambda")) count++;
        }
        System.out.println(count);
    }
}
