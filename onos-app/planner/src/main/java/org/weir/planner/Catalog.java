package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.weir.api.WeirException;
import org.weir.language.EplCompiler;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Stream;

/** All pipelines, compiled and known to fit together. Immutable. */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(new LinkedHashMap<>(), new TreeMap<>());

    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ .()+-]{0,127}");

    /** A stored pipeline that does not compile. It is kept until it is replaced or removed. */
    public static final class Broken {
        public final String epl;
        public final String reason;

        private Broken(String epl, String reason) {
            this.epl = epl;
            this.reason = reason;
        }
    }

    /** Each comes after the pipelines whose streams it reads. */
    private final Map<String, Program> programs;

    private final Map<String, Broken> broken;

    private Catalog(Map<String, Program> programs, Map<String, Broken> broken) {
        this.programs = programs;
        this.broken = broken;
    }

    /** Compiles stored texts, which come in no useful order. */
    public static Catalog load(Map<String, String> texts) {
        Catalog catalog = new Catalog(new LinkedHashMap<>(), new TreeMap<>());
        Map<String, Stream> published = new HashMap<>();
        Map<String, String> left = new TreeMap<>(texts);
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            catalog.broken.clear();
            left.entrySet()
                    .removeIf(text -> catalog.tryAdd(text.getKey(), text.getValue(), published));
        }
        return catalog;
    }

    private boolean tryAdd(String name, String epl, Map<String, Stream> published) {
        try {
            add(name, epl, published);
            return true;
        } catch (WeirException e) {
            broken.put(name, new Broken(epl, requireNonNull(e.getMessage())));
            return false;
        }
    }

    private Program add(String name, String epl, Map<String, Stream> published) {
        Program program = new Program(EplCompiler.compile(name, epl, published));
        programs.put(name, program);
        publish(program, published);
        return program;
    }

    private static void publish(Program program, Map<String, Stream> published) {
        program.pipeline.streams.stream()
                .filter(each -> each.isPublic)
                .forEach(each -> published.put(each.name, each));
    }

    public Collection<Program> programs() {
        return Collections.unmodifiableCollection(programs.values());
    }

    public Optional<Program> find(String name) {
        return Optional.ofNullable(programs.get(name));
    }

    public Map<String, Broken> broken() {
        return Collections.unmodifiableMap(broken);
    }

    public Set<String> names() {
        return new TreeSet<>(Sets.union(programs.keySet(), broken.keySet()));
    }

    public Optional<String> epl(String name) {
        return find(name)
                .map(each -> each.pipeline.epl)
                .or(() -> Optional.ofNullable(broken.get(name)).map(each -> each.epl));
    }

    public Map<String, Stream> published() {
        Map<String, Stream> published = new HashMap<>();
        programs.values().forEach(each -> publish(each, published));
        return published;
    }

    /** Returns a catalog with this pipeline, and with the readers of its streams compiled anew. */
    public Catalog with(String name, String epl) {
        if (!NAME.matcher(name).matches()) {
            throw WeirException.invalid(
                    "a pipeline's name has 1 to 128 letters, digits, spaces and characters of _.()+-,"
                            + " and starts with a letter, a digit or _");
        }
        Map<String, Program> readers = readers(name);
        Catalog next = lacking(name);
        next.programs.keySet().removeAll(readers.keySet());

        Map<String, Stream> published = next.published();
        Program added = next.add(name, epl, published);
        for (Program reader : readers.values()) {
            try {
                next.add(reader.pipeline.name, reader.pipeline.epl, published);
            } catch (WeirException e) {
                throw WeirException.conflict(
                        "this would break the pipeline '"
                                + reader.pipeline.name
                                + "', at its "
                                + e.getMessage());
            }
        }
        Conflicts.check(added, next.programs.values());
        return next;
    }

    public Catalog without(String name) {
        Set<String> readers = readers(name).keySet();
        if (!readers.isEmpty()) {
            throw WeirException.conflict(
                    String.format(
                            "a public stream of '%s' is read by '%s'%s",
                            name,
                            readers.iterator().next(),
                            readers.size() == 1 ? "" : " and " + (readers.size() - 1) + " more"));
        }
        return lacking(name);
    }

    private Catalog lacking(String name) {
        Catalog copy = new Catalog(new LinkedHashMap<>(programs), new TreeMap<>(broken));
        copy.programs.remove(name);
        copy.broken.remove(name);
        return copy;
    }

    /** Returns the pipelines that read from this one, directly or not. */
    private Map<String, Program> readers(String name) {
        Map<String, Program> readers = new LinkedHashMap<>();
        for (Program program : programs.values()) {
            for (Stream stream : program.pipeline.imports) {
                if (stream.pipeline.equals(name) || readers.containsKey(stream.pipeline)) {
                    readers.put(program.pipeline.name, program);
                }
            }
        }
        return readers;
    }

    public Set<NextHop> nextHops() {
        Set<NextHop> hops = new HashSet<>();
        programs.values().forEach(each -> hops.addAll(each.nextHops));
        return hops;
    }

    public Set<InetAddress> virtualAddresses() {
        return programs.values().stream()
                .flatMap(each -> each.sources.stream())
                .filter(each -> each.virtual)
                .map(each -> each.address.address)
                .collect(toSet());
    }
}
