package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.annotation.Nullable;
import org.weir.api.Slice;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.NextHop;

/** The operators of all pipelines, in stages and with channels between them. Immutable. */
public final class Graph {
    public final Catalog catalog;
    public final Courses courses;
    public final List<Stage> stages;

    /** By their labels. */
    public final Map<Long, Actor> actors = new LinkedHashMap<>();

    /** Each comes after its inputs. */
    final Map<Long, Node> nodes;

    final Map<Long, Long> instances;
    final Map<Long, Long> heads;
    final Map<Long, Integer> numbers;
    final Map<Long, Channel> channels = new LinkedHashMap<>();

    /** What every patched switch runs, on the events that enter there. */
    final List<Node> ingress = new ArrayList<>();

    /** The encoders that run near their receivers, each with the channels that feed it. */
    final SetMultimap<Long, Channel> egress = LinkedHashMultimap.create();

    final List<Inlet> inlets = new ArrayList<>();

    /** Those of them that take packets. */
    final List<Inlet> taps = new ArrayList<>();

    final Set<NextHop> nextHops;

    /** Those that results find by their addresses. */
    final Map<InetAddress, NextHop> receivers = new LinkedHashMap<>();

    private final Map<String, Map<Long, Step>> members;
    private final Map<Long, List<Long>> resolved;
    private final Map<Long, Stage> stageOfNode = new HashMap<>();
    private final ListMultimap<Long, Node> readers = ArrayListMultimap.create();

    Graph(Catalog catalog, Courses courses, Layout layout, Predicate<Set<Long>> isUntouched) {
        Linker linker = new Linker(catalog, courses, layout, isUntouched);
        this.courses = courses;
        this.heads = linker.heads;
        this.numbers = linker.numbers.given;
        this.nextHops = catalog.nextHops();
        this.catalog = catalog;
        this.nodes = linker.nodes;
        this.instances = linker.instances;
        this.members = linker.members;
        this.resolved = linker.resolved;
        this.stages = Staging.cut(nodes);
        stages.forEach(stage -> stage.nodes.forEach(node -> stageOfNode.put(node.id, stage)));

        for (Program program : catalog.programs()) {
            program.actors.forEach(each -> actors.put(each.label, each));
            if (Slice.of(program.pipeline.name).equals(Slice.DEFAULT)) {
                program.receivers.forEach(
                        each -> receivers.put(each.endpoint.address, each.nextHop));
            }
            if (!stages.isEmpty() || !program.treeEnds.isEmpty()) {
                addEgress(program);
                stagesOf(program).forEach(stage -> stage.pipelines.add(program.pipeline.name));
            }
        }
        for (Node node : nodes.values()) {
            if (node.inputs.isEmpty()) {
                inlets.add(((SourceStep) node.step).source.inlet);
            }
            if (stageOfNode.containsKey(node.id) || egress.containsKey(node.id)) {
                node.inputs.forEach(input -> readers.put(input, node));
            } else {
                ingress.add(node);
            }
        }
        stages.forEach(this::addChannel);
        inlets.stream().filter(each -> each.address.isEmpty()).forEach(taps::add);
    }

    /** Whether the switches need any of Weir's tables. */
    boolean isInUse() {
        return !inlets.isEmpty() || !nextHops.isEmpty();
    }

    /** Is 0 for the default slice. */
    int numberOf(String slice) {
        return slice.equals(Slice.DEFAULT)
                ? 0
                : requireNonNull(numbers.get(Operator.idOf("slice", slice)));
    }

    static Set<Long> sourcesOf(long id, Map<Long, Node> nodes) {
        List<Long> inputs = requireNonNull(nodes.get(id)).inputs;
        Set<Long> found = new HashSet<>(inputs.isEmpty() ? Set.of(id) : Set.of());
        inputs.forEach(input -> found.addAll(sourcesOf(input, nodes)));
        return found;
    }

    Node node(long id) {
        return requireNonNull(nodes.get(id));
    }

    /** Returns the operators that stand for one as written. A schema without a source has none. */
    List<Long> resolved(long written) {
        return resolved.getOrDefault(written, List.of());
    }

    /** Returns null for an operator of the ingress, and for an encoder. */
    @Nullable
    Stage stageOf(long id) {
        return stageOfNode.get(id);
    }

    /** Returns a pipeline's operators, with its own names for them. */
    Map<Long, Step> members(Program program) {
        return requireNonNull(members.get(program.pipeline.name));
    }

    public Set<Stage> stagesOf(Program program) {
        return members(program).keySet().stream()
                .map(stageOfNode::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    List<Channel> channelsOf(Program program) {
        Set<Channel> found = new LinkedHashSet<>();
        stagesOf(program).forEach(stage -> found.add(channelTo(stage)));
        members(program).keySet().stream()
                .filter(egress::containsKey)
                .forEach(id -> found.addAll(egress.get(id)));
        return List.copyOf(found);
    }

    Channel channelTo(Stage stage) {
        return requireNonNull(channels.get(stage.channel()));
    }

    /**
     * An encoder after a stage runs near its receiver, where rows are put in order once more. So a
     * receiver notices no move.
     */
    private void addEgress(Program program) {
        Set<Long> remote = new HashSet<>(program.treeEnds);
        program.sinks.entries().stream()
                .filter(each -> stageOfNode.containsKey(resolved(each.getKey()).get(0)))
                .forEach(each -> remote.add(each.getValue()));
        for (Map.Entry<Long, Collection<Long>> statement : program.sinks.asMap().entrySet()) {
            List<Node> encoders =
                    statement.getValue().stream()
                            .filter(remote::contains)
                            .sorted()
                            .map(this::node)
                            .collect(toList());
            for (long id : encoders.isEmpty() ? List.<Long>of() : resolved(statement.getKey())) {
                addLane(statement.getKey(), node(id), encoders);
            }
        }
    }

    private void addLane(long written, Node node, List<Node> encoders) {
        Stage from = stageOf(node.id);
        long id =
                Operator.idOf(
                        "channel",
                        from == null ? "" : Operator.format(from.id),
                        Lists.transform(encoders, each -> each.id).toString());
        Channel channel = channels.computeIfAbsent(id, unused -> new Channel(id, null, encoders));
        BitSet fields = new BitSet();
        for (Node encoder : encoders) {
            fields.or(encoder.step.reads);
            egress.put(encoder.id, channel);
        }
        channel.lanes.putIfAbsent(
                node.id,
                new Channel.Lane(
                        Operator.idOf(id, written),
                        node,
                        from,
                        null,
                        fields,
                        encoders.stream().anyMatch(each -> each.step.needsOriginals())));
    }

    private void addChannel(Stage stage) {
        Channel channel = new Channel(stage.channel(), stage, List.of());
        channels.put(channel.id, channel);
        for (Node node : stage.nodes) {
            for (long input : node.inputs) {
                Stage from = stageOf(input);
                if (!stage.equals(from) && !channel.lanes.containsKey(input)) {
                    BitSet fields = new BitSet();
                    boolean originals = false;
                    for (Node reader : readers.get(input)) {
                        originals |=
                                stage.equals(stageOf(reader.id))
                                        && collectNeeds(reader, input, fields);
                    }
                    boolean splits =
                            from == null
                                    && node.step instanceof StateStep
                                    && ((StateStep) node.step).splits;
                    channel.lanes.put(
                            input,
                            new Channel.Lane(
                                    Operator.idOf(channel.id, input),
                                    node(input),
                                    from,
                                    splits ? node : null,
                                    fields,
                                    originals));
                }
            }
        }
    }

    /**
     * Adds the fields of an input that a reader or its readers use. Returns if they need originals.
     */
    private boolean collectNeeds(Node reader, long input, BitSet fields) {
        fields.or(reader.step.reads);
        if (reader.step instanceof StateStep) {
            fields.set(0, ((StateStep) reader.step).width(reader.inputs.indexOf(input)));
        }
        boolean originals = reader.step.needsOriginals();
        if (reader.step instanceof SelectStep || reader.step instanceof Junction) {
            for (Node next : readers.get(reader.id)) {
                originals |=
                        collectNeeds(
                                next,
                                reader.id,
                                reader.step instanceof Junction
                                                || ((SelectStep) reader.step).passesFields
                                        ? fields
                                        : new BitSet());
            }
        }
        return originals;
    }
}
