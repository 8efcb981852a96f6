package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import javax.annotation.Nullable;

/** All processors, slices and tunnels, by name, and known to fit together. Immutable. */
public final class Facilities {
    public static final Facilities NONE = new Facilities(Json.object());

    private static final int MOST_OF_A_KIND = 1024;
    private static final int MOST_REPLICAS = 64;

    public final Map<String, Processor> processors;
    public final Map<String, Slice> slices;
    public final Map<String, Tunnel> tunnels;

    private final Map<SwitchPort, String> portOwners = new HashMap<>();
    private final Map<Integer, String> vlanOwners = new HashMap<>();
    private final Table<String, String, Map<String, Processor>> replicas = HashBasedTable.create();

    /** Reads the keys that {@link Facility#plural} gives, and ignores all others. */
    public Facilities(JsonNode json) {
        processors = read(json, Facility.PROCESSOR, Processor::new);
        slices = read(json, Facility.SLICE, Slice::new);
        tunnels = read(json, Facility.TUNNEL, Tunnel::new);
        slices.forEach(
                (name, slice) -> {
                    slice.ports.forEach(port -> own(portOwners, port, "the port", name));
                    slice.vlans.forEach(vlan -> own(vlanOwners, vlan, "the VLAN", name));
                });
        Map<List<Object>, String> addresses = new HashMap<>();
        processors.forEach(
                (name, processor) -> {
                    requireSliceOf("processor", name);
                    String twin = addresses.put(List.of(Slice.of(name), processor.address), name);
                    if (twin != null) {
                        throw WeirException.conflict(
                                String.format(
                                        "the processors '%s' and '%s' have the same address",
                                        twin, name));
                    }
                    addReplica(name, processor);
                });
    }

    private static <T> Map<String, T> read(
            JsonNode json, Facility kind, Function<JsonNode, T> reader) {
        Map<String, JsonNode> members = Json.members(json, kind.plural());
        if (members.size() > MOST_OF_A_KIND) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "there can be at most " + MOST_OF_A_KIND + " " + kind.plural());
        }
        Map<String, T> all = new TreeMap<>();
        members.forEach(
                (name, settings) -> {
                    Facility.checkName(
                            "a " + kind, kind == Facility.PROCESSOR ? Slice.local(name) : name);
                    try {
                        all.put(name, reader.apply(settings));
                    } catch (WeirException e) {
                        throw new WeirException(
                                e.kind, e.reason + " (in the " + kind + " '" + name + "')");
                    }
                });
        return Collections.unmodifiableMap(all);
    }

    private static <T> void own(Map<T, String> owners, T member, String what, String slice) {
        String other = owners.put(member, slice);
        if (other != null) {
            throw WeirException.conflict(
                    String.format(
                            "%s %s cannot be in both the slices '%s' and '%s'",
                            what, member, other, slice));
        }
    }

    private void addReplica(String name, Processor processor) {
        Map<String, Processor> others =
                replicas.row(Slice.of(name))
                        .computeIfAbsent(processor.function, unused -> new TreeMap<>());
        if (!others.values().stream().allMatch(processor::canStandInFor)) {
            throw WeirException.conflict(
                    String.format(
                            "the processors '%s' and '%s' have the same function, so they need the same access, format and IP version",
                            others.keySet().iterator().next(), name));
        } else if (others.size() == MOST_REPLICAS) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "a function has at most " + MOST_REPLICAS + " processors");
        }
        others.put(name, processor);
    }

    public void requireSliceOf(String kind, String name) {
        if (!Slice.of(name).equals(Slice.DEFAULT) && !slices.containsKey(Slice.of(name))) {
            throw WeirException.conflict(
                    String.format("the %s '%s' needs the slice '%s'", kind, name, Slice.of(name)));
        }
    }

    /** Returns the processors that have a function, by name. */
    public Map<String, Processor> replicas(String slice, String function) {
        return Collections.unmodifiableMap(replicas.row(slice).getOrDefault(function, Map.of()));
    }

    /** The VLAN is 0 for untagged frames. */
    public String sliceAt(SwitchPort port, int vlan) {
        return portOwners.getOrDefault(port, vlanOwners.getOrDefault(vlan, Slice.DEFAULT));
    }

    /** Adds or replaces one, or given null removes it. */
    public Facilities with(Facility kind, String name, @Nullable JsonNode settings) {
        ObjectNode json = (ObjectNode) Json.tree(this);
        ObjectNode members = (ObjectNode) json.path(kind.plural());
        if (settings != null) {
            members.set(name, settings);
        } else if (members.remove(name) == null) {
            throw missing(kind, name);
        }
        return new Facilities(json);
    }

    static WeirException missing(Facility kind, String name) {
        return new WeirException(
                WeirException.Kind.NOT_FOUND, "there is no " + kind + " '" + name + "'");
    }

    /** What the other has under the same name replaces this one's. */
    Facilities plus(JsonNode other) {
        ObjectNode json = (ObjectNode) Json.tree(this);
        for (Facility kind : Facility.values()) {
            ((ObjectNode) json.path(kind.plural())).setAll(Json.members(other, kind.plural()));
        }
        return new Facilities(json);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Facilities && Json.write(this).equals(Json.write(other)));
    }

    @Override
    public int hashCode() {
        return Objects.hash(processors.keySet(), slices.keySet(), tunnels.keySet());
    }
}
