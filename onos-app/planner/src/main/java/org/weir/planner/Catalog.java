package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.weir.api.Facilities;
import org.weir.api.Processor;
import org.weir.api.Slice;
import org.weir.api.WeirException;
import org.weir.language.EplCompiler;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Stream;

/** All pipelines and what they use, compiled and known to fit together. Immutable. */
public final class Catalog {
    public static final Catalog EMPTY = load(Map.of(), Facilities.NONE);

    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ .()+-]{0,127}");

    private static final Pattern PUBLIC = Pattern.compile("(?i)@public");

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

    public final Facilities facilities;

    private Catalog(
            Map<String, Program> programs, Map<String, Broken> broken, Facilities facilities) {
        this.facilities = facilities;
        this.programs = programs;
        this.broken = broken;
    }

    /** Compiles stored texts. */
    public static Catalog load(Map<String, String> texts, Facilities facilities) {
        Catalog catalog = new Catalog(new LinkedHashMap<>(), new TreeMap<>(), facilities);
        catalog.addAll(texts)
                .forEach(
                        (name, refusal) ->
                                catalog.broken.put(
                                        name,
                                        new Broken(
                                                requireNonNull(texts.get(name)),
                                                requireNonNull(refusal.getMessage()))));
        return catalog;
    }

    /** Texts come in no useful order, so those that fail are tried again after the others. */
    private Map<String, WeirException> addAll(Map<String, String> texts) {
        Table<String, String, Stream> published = published();
        Map<String, WeirException> refusals = new TreeMap<>();
        Set<String> left = new TreeSet<>(texts.keySet());
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            refusals.clear();
            for (String name : left) {
                try {
                    add(name, requireNonNull(texts.get(name)), published);
                } catch (WeirException e) {
                    refusals.put(name, e);
                }
            }
            left.retainAll(refusals.keySet());
        }
        return refusals;
    }

    private Program add(String name, String epl, Table<String, String, Stream> published) {
        Program program =
                new Program(EplCompiler.compile(name, epl, published.row(Slice.of(name))));
        programs.put(name, program);
        publish(program, published);
        return program;
    }

    private static void publish(Program program, Table<String, String, Stream> published) {
        program.pipeline.streams.stream()
                .filter(each -> each.isPublic)
                .forEach(each -> published.put(Slice.of(each.pipeline), each.name, each));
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

    public Map<String, String> texts() {
        return Maps.toMap(names(), name -> epl(name).orElseThrow());
    }

    /** Returns the public streams, by slice and name. */
    public Table<String, String, Stream> published() {
        Table<String, String, Stream> published = HashBasedTable.create();
        programs.values().forEach(each -> publish(each, published));
        return published;
    }

    /** Returns a catalog with this pipeline, and with the readers of its streams compiled anew. */
    public Catalog with(String name, String epl) {
        checkName(name);
        Map<String, Program> readers = readers(name);
        Catalog next = lacking(Sets.union(readers.keySet(), Set.of(name)));
        Table<String, String, Stream> published = next.published();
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
        next.checkSlice(name);
        return next;
    }

    private void checkSlice(String pipeline) {
        facilities.requireSliceOf("pipeline", pipeline);
        if (facilities.slices.containsKey(Slice.of(pipeline))) {
            new Quotas(this, Slice.of(pipeline)).check();
        }
    }

    private static void checkName(String name) {
        if (!NAME.matcher(Slice.local(name)).matches()) {
            throw WeirException.invalid(
                    "a pipeline's name has 1 to 128 letters, digits, spaces and characters of _.()+-,"
                            + " and starts with a letter, a digit or _");
        }
    }

    /** Returns the keys that only one of two maps has, or whose values differ. */
    public static Set<String> differing(Map<String, String> one, Map<String, String> other) {
        return new TreeSet<>(
                Sets.filter(
                        Sets.union(one.keySet(), other.keySet()),
                        key -> !Objects.equals(one.get(key), other.get(key))));
    }

    /** The facilities may differ in nothing but their tunnels, which no pipeline names. */
    public Catalog wiredAs(Facilities others) {
        return new Catalog(programs, broken, others);
    }

    /** Returns a catalog of exactly these pipelines and facilities. */
    public Catalog changedTo(Map<String, String> texts, Facilities others) {
        Catalog next =
                (others.equals(facilities) ? this : new Catalog(programs, broken, others))
                        .changedTo(texts);
        next.names().forEach(name -> others.requireSliceOf("pipeline", name));
        others.slices.keySet().forEach(slice -> new Quotas(next, slice).check());
        return next;
    }

    /** Returns a catalog of exactly these pipelines, which only have to fit together as a whole. */
    public Catalog changedTo(Map<String, String> texts) {
        Set<String> changed = differing(texts(), texts);
        if (changed.size() <= 1) {
            String name = Iterables.getFirst(changed, null);
            return name == null
                    ? this
                    : texts.containsKey(name) ? with(name, texts.get(name)) : without(name);
        }
        Set<String> stale = new HashSet<>(changed);
        changed.stream()
                .filter(programs::containsKey)
                .forEach(name -> stale.addAll(readers(name).keySet()));
        Catalog next = lacking(stale);
        Map<String, String> anew = Maps.filterKeys(texts, stale::contains);
        Map<String, WeirException> refusals = next.addAll(anew);
        // A reader fails when the pipeline that it reads does, so that one is named first.
        refusals.keySet().stream()
                .min(Comparator.comparing(name -> !PUBLIC.matcher(texts.get(name)).find()))
                .ifPresent(
                        name -> {
                            throw requireNonNull(refusals.get(name)).within(name);
                        });
        for (String name : anew.keySet()) {
            try {
                checkName(name);
                Conflicts.check(next.find(name).orElseThrow(), next.programs.values());
                next.checkSlice(name);
            } catch (WeirException e) {
                throw e.within(name);
            }
        }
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
        return lacking(Set.of(name));
    }

    private Catalog lacking(Set<String> names) {
        Catalog copy =
                new Catalog(new LinkedHashMap<>(programs), new TreeMap<>(broken), facilities);
        names.forEach(copy.programs::remove);
        names.forEach(copy.broken::remove);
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

    public static NextHop hopTo(String slice, Processor processor) {
        return new NextHop(processor.address.address, 0, slice);
    }

    /** Returns all hosts that Weir sends to. In a slice, it passes originals on by itself. */
    public Set<NextHop> nextHops() {
        Set<NextHop> hops = new LinkedHashSet<>();
        programs.values().forEach(each -> hops.addAll(each.nextHops));
        facilities.processors.forEach((name, each) -> hops.add(hopTo(Slice.of(name), each)));
        if (!facilities.slices.isEmpty()) {
            hops.addAll(owners(inlet -> !inlet.virtual && !inlet.slice.equals(Slice.DEFAULT)));
            hops.removeIf(hop -> hop.address.isMulticastAddress());
        }
        return hops;
    }

    public Set<NextHop> virtualAddresses() {
        return owners(inlet -> inlet.virtual);
    }

    private Set<NextHop> owners(Predicate<Inlet> test) {
        return programs.values().stream()
                .flatMap(each -> each.sources.stream())
                .map(each -> each.inlet)
                .filter(test)
                .flatMap(each -> each.owner().stream())
                .collect(toSet());
    }
}
