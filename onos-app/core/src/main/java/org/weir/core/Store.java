package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.onosproject.store.service.Serializer;
import org.onosproject.store.service.StorageService;
import org.weir.api.Facilities;
import org.weir.api.Json;
import org.weir.api.Move;
import org.weir.planner.Catalog;
import org.weir.planner.Layout;
import org.weir.planner.Network;
import org.weir.planner.rule.Rule;
import org.weir.planner.rule.RuleBook;

/** What users have asked for, in ONOS's storage. It outlives the app. */
final class Store {
    private static final String PIPELINE = "pipeline/";
    private static final String RULE = "rule/";
    private static final String NETWORK = "network";
    private static final String LAYOUT = "layout";
    private static final String CONFIGURED = "configured";
    private static final String FACILITIES = "facilities";
    private static final String MOVES = "moves";

    private final Ledger ledger;

    /** Keys are text and values are bytes. A first byte tells which. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static final class Plain implements Serializer {
        private static final byte TEXT = 't';
        private static final byte BYTES = 'b';

        @Override
        public <T> byte[] encode(T object) {
            return object instanceof String
                    ? Bytes.concat(new byte[] {TEXT}, ((String) object).getBytes(UTF_8))
                    : Bytes.concat(new byte[] {BYTES}, (byte[]) object);
        }

        @Override
        public <T> T decode(byte[] bytes) {
            byte[] rest = Arrays.copyOfRange(bytes, 1, bytes.length);
            return (T) (bytes[0] == TEXT ? new String(rest, UTF_8) : rest);
        }

        @Override
        public <T> T copy(T object) {
            return decode(encode(object));
        }
    }

    Store(Ledger ledger) {
        this.ledger = ledger;
    }

    static Map<String, byte[]> open(StorageService storage, String name) {
        return storage.<String, byte[]>consistentMapBuilder()
                .withName(name)
                .withSerializer(new Plain())
                .build()
                .asJavaMap();
    }

    /** Throws if another leader has taken over. */
    void verify() {
        ledger.verify();
    }

    private Map<String, ObjectNode> readAll(String prefix) {
        Map<String, ObjectNode> values = new HashMap<>();
        Maps.filterKeys(ledger.entries(), key -> key.startsWith(prefix))
                .forEach(
                        (key, value) ->
                                values.put(
                                        key.substring(prefix.length()), StoredFormat.read(value)));
        return values;
    }

    Catalog catalog() {
        return Catalog.load(
                Maps.transformValues(readAll(PIPELINE), value -> value.path("epl").asText()),
                new Facilities(read(FACILITIES).path(FACILITIES)));
    }

    /**
     * Saves the named pipelines, and what differs in the rules and facilities, as one change. The
     * latter are stored as the API shows them, which is as much a promise as this format.
     */
    void save(Set<String> names, Catalog before, Catalog after, RuleBook oldRules, RuleBook rules) {
        Map<String, Optional<Map<String, Object>>> change = new HashMap<>();
        names.forEach(
                name ->
                        change.put(
                                PIPELINE + name, after.epl(name).map(epl -> Map.of("epl", epl))));
        if (!after.facilities.equals(before.facilities)) {
            change.put(FACILITIES, Optional.of(Map.of(FACILITIES, after.facilities)));
        }
        Map<String, JsonNode> oldEntries =
                Maps.transformValues(oldRules.byKey(), rule -> rule.entry);
        Map<String, JsonNode> entries = Maps.transformValues(rules.byKey(), rule -> rule.entry);
        Sets.union(oldEntries.keySet(), entries.keySet()).stream()
                .filter(key -> !Objects.equals(oldEntries.get(key), entries.get(key)))
                .forEach(
                        key ->
                                change.put(
                                        RULE + key,
                                        Optional.ofNullable(entries.get(key))
                                                .map(entry -> Map.of("entry", entry))));
        ledger.commit(
                Map.copyOf(Maps.transformValues(change, value -> value.map(StoredFormat::write))));
    }

    private void put(String key, Map<String, Object> fields) {
        ledger.commit(Map.of(key, Optional.of(StoredFormat.write(fields))));
    }

    /** Returns the version of each pipeline that was taken from the network configuration. */
    Map<String, String> configuredVersions() {
        JsonNode versions = read(CONFIGURED).path("versions");
        return Maps.toMap(versions.fieldNames(), name -> versions.path(name).asText());
    }

    void saveConfiguredVersions(Map<String, String> versions) {
        put(CONFIGURED, Map.of("versions", versions));
    }

    RuleBook rules() {
        return new RuleBook(
                readAll(RULE).values().stream()
                        .map(value -> new Rule((ObjectNode) value.path("entry")))
                        .collect(toList()));
    }

    private ObjectNode read(String key) {
        return ledger.get(key).map(StoredFormat::read).orElseGet(Json::object);
    }

    private void update(String key, Map<String, Object> before, Map<String, Object> after) {
        if (!after.equals(before)) {
            put(key, after);
        }
    }

    Network network() {
        return NetworkJson.read(read(NETWORK));
    }

    void save(Network before, Network after) {
        update(NETWORK, NetworkJson.write(before), NetworkJson.write(after));
    }

    Layout layout() {
        return LayoutJson.read(read(LAYOUT));
    }

    void save(Layout before, Layout after) {
        update(LAYOUT, LayoutJson.write(before), LayoutJson.write(after));
    }

    List<Move> moves() {
        List<Move> moves = new ArrayList<>();
        for (JsonNode move : read(MOVES).path(MOVES)) {
            List<String> pipelines = new ArrayList<>();
            move.path("pipelines").forEach(name -> pipelines.add(name.asText()));
            Move.Outcome outcome =
                    Move.Outcome.valueOf(
                            move.path("outcome")
                                    .asText()
                                    .toUpperCase(Locale.ROOT)
                                    .replace(' ', '_'));
            moves.add(
                    new Move(
                            move.path("time").asText(),
                            pipelines,
                            move.path("stage").asText(),
                            move.path("from").asText(),
                            move.path("to").asText(),
                            outcome,
                            move.path("reason").asText()));
        }
        return moves;
    }

    /** They are stored as the API shows them, which is as much a promise as this format. */
    void save(List<Move> moves) {
        put(MOVES, Map.of(MOVES, moves));
    }
}
