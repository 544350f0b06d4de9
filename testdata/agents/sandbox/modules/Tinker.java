import com.alibaba.jvm.sandbox.api.*;
import com.alibaba.jvm.sandbox.api.Module;
import com.alibaba.jvm.sandbox.api.listener.ext.*;
import com.alibaba.jvm.sandbox.api.resource.ModuleEventWatcher;
import javax.annotation.Resource;

/** Changes an argument of Clock.read, and puts a result in place of the exception that it throws. */
@Information(id = "tinker")
public class Tinker implements Module, LoadCompleted {
    @Resource
    private ModuleEventWatcher watcher;

    @Override
    public void loadCompleted() {
        new EventWatchBuilder(watcher).onClass("Clock").onBehavior("read").onWatch(new AdviceListener() {
            @Override
            protected void before(Advice advice) {
                advice.changeParameter(0, 13);
            }

            @Override
            protected void afterThrowing(Advice advice) throws Throwable {
                ProcessController.returnImmediately("mended: " + advice.getThrowable().getMessage());
            }
        });
    }
}
