package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;

/** Joins the operators of all pipelines into one graph, in which equal ones are there once. */
final class Linker {
    final Map<Long, Node> nodes = new LinkedHashMap<>();

    /** The operators of each pipeline, by the names that it has for them. */
    final Map<String, Map<Long, Step>> members = new HashMap<>();

    /** For each window, join and pattern as written, the id of the state that it uses. */
    final Map<Long, Long> instances = new HashMap<>();

    /** The operators that stand for one as written. There are several after shards. */
    final Map<Long, List<Long>> resolved = new HashMap<>();

    /** For each statement with processors, the operator whose rows set out for them. */
    final Map<Long, Long> heads = new HashMap<>();

    final Numbers numbers;

    private final Catalog catalog;
    private final Courses courses;
    private final ListMultimap<Long, Course> otherCourses;
    private final Layout layout;
    private final Predicate<Set<Long>> isUntouched;
    private final Set<Long> taken;

    /** What earlier pipelines have, by meaning. */
    private final Map<List<Object>, Long> stateless = new HashMap<>();

    private final ListMultimap<Long, Long> statesByMeaning = ArrayListMultimap.create();
    private final Map<Long, Long> meanings = new HashMap<>();

    /** The test says whether no event has yet reached any of some operators. */
    Linker(Catalog catalog, Courses courses, Layout layout, Predicate<Set<Long>> isUntouched) {
        this.catalog = catalog;
        this.courses = courses;
        this.otherCourses = Multimaps.index(courses.others.keySet(), course -> course.statement);
        this.numbers = new Numbers(layout.numbers);
        catalog.facilities
                .slices
                .keySet()
                .forEach(slice -> numbers.of(Operator.idOf("slice", slice)));
        this.layout = layout;
        this.isUntouched = isUntouched;
        this.taken = new HashSet<>(layout.instances.values());
        addSources();
        Map<Stream, BitSet> used = usedFields(catalog);
        catalog.programs().forEach(program -> new Part(program).link(used));
    }

    /** Originals pass only if every schema at the address mirrors. */
    private void addSources() {
        Map<Long, Source> sources = new LinkedHashMap<>();
        for (Program program : catalog.programs()) {
            program.sources.forEach(
                    source ->
                            sources.merge(
                                    Operator.idOf(source.inlet),
                                    source,
                                    (first, next) -> first.inlet.mirror ? next : first));
        }
        sources.forEach(
                (id, source) ->
                        nodes.put(id, new Node(id, SourceStep.splitter(source), List.of())));
    }

    /** Returns the fields that each decoder has to read, for the statements of all pipelines. */
    private static Map<Stream, BitSet> usedFields(Catalog catalog) {
        Map<Stream, Stream> aliases = new HashMap<>();
        catalog.programs().forEach(program -> aliases.putAll(program.aliases));
        Map<Stream, BitSet> used = new HashMap<>();
        for (Program program : catalog.programs()) {
            program.usedFields.forEach(
                    (stream, fields) -> {
                        Stream origin = stream;
                        while (aliases.containsKey(origin)) {
                            origin = aliases.get(origin);
                        }
                        used.computeIfAbsent(origin, unused -> new BitSet()).or(fields);
                    });
        }
        return used;
    }

    /** Is equal for operators that give the same rows. State and chains stand for themselves. */
    private String meaning(long id) {
        Node node = requireNonNull(nodes.get(id));
        if (node.step instanceof SourceStep) {
            BitSet all = new BitSet();
            all.set(0, node.step.types().size());
            return node.inputs + Definitions.decode(((SourceStep) node.step).source, all);
        }
        return node.step instanceof StateStep || node.step instanceof Junction
                ? Operator.format(id)
                : meaning(node.step, node.inputs);
    }

    private String meaning(Step step, List<Long> inputs) {
        return Operator.format(
                Operator.idOf(step.clauses(), Lists.transform(inputs, this::meaning).toString()));
    }

    /** Links one pipeline. Its operators never stand in for each other. */
    private final class Part {
        private final Program program;
        private final Map<Long, Step> own = new LinkedHashMap<>();
        private final Map<List<Object>, Long> offered = new HashMap<>();

        Part(Program program) {
            this.program = program;
        }

        void link(Map<Stream, BitSet> used) {
            for (Stream stream : program.pipeline.streams) {
                if (stream.source != null) {
                    long source = Operator.idOf(stream.source.inlet);
                    Step decoder =
                            SourceStep.decoder(
                                    stream.name,
                                    stream.source,
                                    used.getOrDefault(stream, new BitSet()));
                    own.put(source, requireNonNull(nodes.get(source)).step);
                    resolved.put(
                            Operator.idOf(stream),
                            List.of(
                                    share(
                                            new Node(
                                                    Operator.idOf(stream),
                                                    decoder,
                                                    List.of(source)))));
                }
            }
            Set<Long> stateInputs = new HashSet<>();
            program.nodes.values().stream()
                    .filter(each -> each.step instanceof StateStep)
                    .forEach(each -> stateInputs.addAll(each.inputs));
            Sets.difference(program.nodes.keySet(), stateInputs).forEach(this::resolve);
            members.put(program.pipeline.name, own);
            stateless.putAll(offered);
        }

        private List<Long> resolve(long id) {
            List<Long> ids = resolved.get(id);
            if (ids == null) {
                Node written = requireNonNull(program.nodes.get(id));
                ids =
                        written.step instanceof StateStep
                                ? resolveState(written)
                                : resolveChain(id, resolveStateless(written));
                resolved.put(id, ids);
            }
            return ids;
        }

        private List<Long> resolveChain(long id, List<Long> makers) {
            if ((!courses.current.containsKey(id) && !otherCourses.containsKey(id))
                    || makers.size() > 1) {
                return makers;
            }
            heads.put(id, makers.get(0));
            String label = requireNonNull(program.statements.get(id)).label;
            return List.of(
                    new ChainLinker(catalog, courses, numbers, this::add, makers.get(0), label)
                            .link(id, otherCourses.get(id)));
        }

        private List<Long> resolveInputs(Node written) {
            List<Long> inputs = new ArrayList<>();
            written.inputs.forEach(input -> inputs.addAll(resolve(input)));
            return inputs;
        }

        private List<Long> resolveStateless(Node written) {
            List<Long> inputs = resolveInputs(written);
            if (written.step instanceof Encoder) {
                return List.of(add(written.reading(inputs)));
            } else if (inputs.size() > written.inputs.size()) {
                return inputs.stream()
                        .map(
                                shard ->
                                        add(
                                                new Node(
                                                        Operator.idOf(written.id, shard),
                                                        written.step,
                                                        List.of(shard))))
                        .collect(toList());
            }
            boolean isLeaf =
                    written.step instanceof SelectStep
                            && !((SelectStep) written.step).inserts
                            && inputs.size() == 1
                            && !written.step.place().namesSwitches();
            return List.of(
                    program.isPlain || isLeaf
                            ? share(written.reading(inputs))
                            : add(written.reading(inputs)));
        }

        private long add(Node node) {
            nodes.putIfAbsent(node.id, node);
            own.putIfAbsent(node.id, node.step);
            return node.id;
        }

        private long share(Node node) {
            List<Object> key = List.of(node.step.kind, node.step.clauses(), node.inputs);
            Long equal = stateless.get(key);
            if (equal != null) {
                own.putIfAbsent(equal, node.step);
                return equal;
            }
            offered.putIfAbsent(key, node.id);
            return add(node);
        }

        private List<Long> resolveState(Node written) {
            StateStep step = (StateStep) written.step;
            List<Node> feeds = new ArrayList<>();
            for (long input : written.inputs) {
                Node feed = requireNonNull(program.nodes.get(input));
                feeds.add(feed.reading(resolveInputs(feed)));
            }
            long meaning =
                    Operator.idOf(
                            step.clauses(),
                            step.limits(),
                            step.place().toString(),
                            step.query.checkpoint + " " + step.shardKey,
                            Lists.transform(feeds, feed -> meaning(feed.step, feed.inputs))
                                    .toString());
            long id = instance(written, meaning);
            instances.put(written.id, id);
            if (meanings.put(id, meaning) == null) {
                statesByMeaning.put(meaning, id);
            }
            taken.add(id);

            List<Long> inputs = new ArrayList<>();
            feeds.forEach(
                    feed ->
                            inputs.add(
                                    add(
                                            new Node(
                                                    Operator.inputOf(id, inputs.size()),
                                                    feed.step,
                                                    feed.inputs))));
            int count = step.shardKey.isEmpty() ? 1 : layout.shards.getOrDefault(id, 1);
            if (count == 1) {
                return List.of(add(new Node(id, step, inputs)));
            }
            List<Long> shards = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                long shard = Operator.idOf(id, i);
                long input =
                        add(
                                new Node(
                                        Operator.inputOf(shard, 0),
                                        new SelectStep(
                                                (SelectStep) feeds.get(0).step,
                                                step.shardKey,
                                                i,
                                                count),
                                        inputs));
                shards.add(add(new Node(shard, new StateStep(step, i, count), List.of(input))));
            }
            return shards;
        }

        /** A new statement starts empty, so it can share only a state that is still empty. */
        private long instance(Node written, long meaning) {
            Long kept = layout.instances.get(written.id);
            if (kept != null && meanings.getOrDefault(kept, meaning) == meaning) {
                return kept;
            }
            for (long equal : statesByMeaning.get(meaning)) {
                Set<Long> inputs =
                        IntStream.range(0, written.inputs.size())
                                .mapToObj(i -> Operator.inputOf(equal, i))
                                .collect(toSet());
                if (!own.containsKey(Operator.inputOf(equal, 0))
                        && !((StateStep) written.step).startsTimers()
                        && isUntouched.test(Sets.union(inputs, Set.of(equal)))) {
                    return equal;
                }
            }
            long fresh = written.id;
            while (taken.contains(fresh)) {
                fresh = Operator.idOf(fresh, -1);
            }
            return fresh;
        }
    }
}
