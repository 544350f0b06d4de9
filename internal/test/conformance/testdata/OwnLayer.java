import java.lang.module.*;
import java.net.*;
import java.util.Optional;
import java.util.Set;

/** Defines a module to the app loader, which still finds its classes on the class path. */
public class OwnLayer {
    public static void main(String[] args) throws Exception {
        ModuleReference module = new ModuleReference(ModuleDescriptor.newModule("own").exports("own").build(), URI.create("memory:/own")) {
            @Override
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) { return Optional.of(module).filter(m -> name.equals("own")); }

            @Override
            public Set<ModuleReference> findAll() { return Set.of(module); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("own"));
        ModuleLayer.boot().defineModules(configuration, name -> ClassLoader.getSystemClassLoader());
        System.out.println(Class.forName("own.Member").getModule());

        URL[] path = {OwnLayer.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader tooLate = new URLClassLoader(path, null).loadClass("own.Member").getClassLoader();
        try {
            ModuleLayer.boot().defineModules(configuration, name -> tooLate);
        } catch (LayerInstantiationException e) {
            System.out.println(e);
        }
    }
}
