import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Starts a war in Tomcat, with no connector and with the class path as the common loader. Exits with 1 if it fails. */
public class StartWar {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[1]);
        tomcat.setAddDefaultWebXmlToWebapp(false);
        new java.io.File(args[1], "webapps").mkdirs();
        Context context = tomcat.addWebapp("/app", args[0]);
        context.setParentClassLoader(ClassLoader.getSystemClassLoader());
        tomcat.start();
        System.exit(context.getState().isAvailable() ? 0 : 1);
    }
}
