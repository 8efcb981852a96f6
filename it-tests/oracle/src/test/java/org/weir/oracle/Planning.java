package org.weir.oracle;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.weir.planner.Catalog;
import org.weir.planner.Deployment;
import org.weir.planner.Network;
import org.weir.planner.Operator;
import org.weir.planner.Planner;
import org.weir.planner.Settings;
import org.weir.planner.rule.RuleBook;

/** Turns EPL into the changes that one switch would get, with a tab between them. */
public final class Planning implements UnaryOperator<String> {
    /** Esper needs an older ANTLR than Weir does, so Weir's compiler gets a loader of its own. */
    private static final class Loader extends URLClassLoader {
        Loader(URL[] path) {
            super(path, Planning.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            if (!name.matches(
                    "org\\.antlr\\..*|org\\.weir\\.(language\\..*|planner\\..*|oracle\\.Planning)")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @SuppressWarnings("unchecked")
    static UnaryOperator<String> load() throws IOException, ReflectiveOperationException {
        List<URL> path = new ArrayList<>();
        String entries = "target/antlr.jar:" + System.getProperty("java.class.path");
        for (String entry : Splitter.on(':').split(entries)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        Class<?> isolated =
                new Loader(path.toArray(new URL[0])).loadClass(Planning.class.getName());
        return (UnaryOperator<String>) isolated.getConstructor().newInstance();
    }

    @Override
    public String apply(String epl) {
        Catalog catalog = Catalog.EMPTY.with("test", epl);
        Network network =
                new Network(
                        Set.of(1L),
                        List.of(),
                        Maps.toMap(catalog.nextHops(), hop -> new Network.Host(1, 1, 1, 0)),
                        Optional.empty());
        Deployment deployment =
                Planner.plan(catalog, new RuleBook(List.of()), network, Settings.DEFAULT).get(1L);
        return deployment.operators.entrySet().stream()
                .map(each -> "add " + Operator.format(each.getKey()) + " " + each.getValue())
                .collect(joining("\t"));
    }
}
