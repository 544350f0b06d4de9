import com.alibaba.jvm.sandbox.api.*;
import com.alibaba.jvm.sandbox.api.Module;
import com.alibaba.jvm.sandbox.api.annotation.Command;
import com.alibaba.jvm.sandbox.api.resource.ModuleManager;
import javax.annotation.Resource;

/** Serves over HTTP what JVM-Sandbox's own module manager does. */
@Information(id = "manager")
public class Manager implements Module {
    @Resource
    private ModuleManager modules;

    @Command("frozen") public void frozen() throws ModuleException { modules.frozen("tinker"); }
    @Command("active") public void active() throws ModuleException { modules.active("tinker"); }
    @Command("unload") public void unload() throws ModuleException { modules.unload("tinker"); }
}
