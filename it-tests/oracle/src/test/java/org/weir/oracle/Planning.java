package org.weir.oracle;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Turns EPL into a script for the engine. */
public final class Planning implements Function<String, Supplier<List<String>>> {
    /** Esper needs an older ANTLR than Weir does, so Weir's compiler gets a loader of its own. */
    private static final class Loader extends URLClassLoader {
        Loader(URL[] path) {
            super(path, Planning.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            if (!name.matches(
                    "org\\.antlr\\..*|org\\.weir\\.(language\\..*|planner\\..*|oracle\\.(Planning|Script))")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @SuppressWarnings("unchecked")
    static Function<String, Supplier<List<String>>> load()
            throws IOException, ReflectiveOperationException {
        List<URL> path = new ArrayList<>();
        String entries = "target/antlr.jar:" + System.getProperty("java.class.path");
        for (String entry : Splitter.on(':').split(entries)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        Class<?> isolated =
                new Loader(path.toArray(new URL[0])).loadClass(Planning.class.getName());
        return (Function<String, Supplier<List<String>>>) isolated.getConstructor().newInstance();
    }

    @Override
    public Supplier<List<String>> apply(String epl) {
        return new Script(epl);
    }
}
