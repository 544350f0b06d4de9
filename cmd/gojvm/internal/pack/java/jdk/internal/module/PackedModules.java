package jdk.internal.module;

import java.lang.module.ModuleDescriptor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Narrows the table of modules that was generated for the whole JDK to those in a packed image.
 * It runs before lambdas can be linked.
 */
public final class PackedModules implements SystemModules {
    private final SystemModules all;
    private final ModuleDescriptor[] descriptors;

    private PackedModules(SystemModules all) {
        this.all = all;
        descriptors = all.moduleDescriptors();
    }

    static SystemModules of(SystemModules all) {
        return all == null ? null : new PackedModules(all);
    }

    /** The modules of the image, with a space on both sides of each. Packing writes the body. */
    private static String present() { return ""; }

    /** Lines of a package, a space and the module that it was left out with. Packing writes the body. */
    private static String absent() { return ""; }

    private static boolean isPresent(String module) {
        return present().contains(" " + module + " ");
    }

    /** Returns the message for a ClassNotFoundException. */
    public static String explain(String name) {
        if (name == null || !mayBeOfJDK(name)) return name;
        String key = "\n" + name.substring(0, Math.max(name.lastIndexOf('.'), 0)) + " ";
        int line = absent().indexOf(key);
        if (line < 0) return name;
        String module = absent().substring(line + key.length(), absent().indexOf('\n', line + 1));
        return name + " (the JDK's module " + module + " was left out: pack again with --add-modules " + module + ")";
    }

    /** Spares the search to the many misses of a loader that asks its parent first. */
    private static boolean mayBeOfJDK(String name) {
        for (String prefix : new String[] {"java", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.ietf.", "netscape."}) {
            if (name.startsWith(prefix)) return true;
        }
        return false;
    }

    private <T> T[] narrow(T[] byModule) {
        T[] kept = byModule.clone();
        int count = 0;
        for (int i = 0; i < descriptors.length; i++) {
            if (isPresent(descriptors[i].name())) kept[count++] = byModule[i];
        }
        return Arrays.copyOf(kept, count);
    }

    @Override public boolean hasSplitPackages() { return all.hasSplitPackages(); }
    @Override public boolean hasIncubatorModules() { return all.hasIncubatorModules(); }
    @Override public ModuleDescriptor[] moduleDescriptors() { return narrow(descriptors); }
    @Override public ModuleTarget[] moduleTargets() { return narrow(all.moduleTargets()); }
    @Override public ModuleHashes[] moduleHashes() { return narrow(all.moduleHashes()); }
    @Override public ModuleResolution[] moduleResolutions() { return narrow(all.moduleResolutions()); }

    @Override public Map<String, Set<String>> moduleReads() {
        Map<String, Set<String>> reads = new HashMap<>();
        for (Map.Entry<String, Set<String>> entry : all.moduleReads().entrySet()) {
            if (isPresent(entry.getKey())) reads.put(entry.getKey(), entry.getValue());
        }
        return reads;
    }
}
