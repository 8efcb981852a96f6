package org.weir.core;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.onosproject.store.service.StorageException;
import org.weir.api.Json;
import org.weir.api.WeirException;

/**
 * One leader's hold on the store. A change of any number of entries is made whole or not at all,
 * and never once another leader has taken over.
 *
 * <p>ONOS has no transactions. So an entry is never overwritten, but written as KEY@TERM.CHANGE. It
 * counts once the entry "head" has that change for that term, and the head is only ever replaced by
 * compare-and-set. An empty value is a deletion.
 */
final class Ledger {
    private static final String HEAD = "head";
    private static final Pattern VERSIONED = Pattern.compile("(?s)(.*)@([0-9]+)\\.([0-9]+)");

    final long term;

    private final Map<String, byte[]> map;
    private final Executor cleaner;
    private final String node;
    private final long election;

    /** For each term, its last change that counts. */
    private final Map<Long, Long> changes = new TreeMap<>();

    /** The key under which each entry is in the map. */
    private final Map<String, String> places = new HashMap<>();

    private final Map<String, byte[]> entries = new HashMap<>();
    private byte[] head;
    private boolean isLost;

    /**
     * Refuses if another node has taken over after a later election. The cleaner keeps the order.
     */
    Ledger(
            Map<String, byte[]> map,
            Executor cleaner,
            String node,
            long election,
            Set<String> rivals) {
        this.map = map;
        this.cleaner = cleaner;
        this.node = node;
        this.election = election;
        byte[] earlier = map.get(HEAD);
        JsonNode json = earlier == null ? Json.object() : StoredFormat.read(earlier);
        if (json.path("election").asLong() > election
                && rivals.contains(json.path("node").asText())) {
            throw deposed();
        }
        json.path("changes")
                .fields()
                .forEachRemaining(
                        each -> changes.put(Long.valueOf(each.getKey()), each.getValue().asLong()));
        term = json.path("term").asLong() + 1;
        changes.put(term, 0L);
        head = writeHead();
        if (earlier == null
                ? map.putIfAbsent(HEAD, head) != null
                : !map.replace(HEAD, earlier, head)) {
            throw deposed();
        }
        load();
    }

    static WeirException deposed() {
        return WeirException.unavailable("another node has taken over as the leader");
    }

    private byte[] writeHead() {
        return StoredFormat.write(
                Map.of("term", term, "node", node, "election", election, "changes", changes));
    }

    private void load() {
        List<Matcher> keys =
                map.keySet().stream()
                        .map(VERSIONED::matcher)
                        .filter(Matcher::matches)
                        .sorted(
                                Comparator.<Matcher>comparingLong(
                                                key -> Long.parseLong(key.group(2)))
                                        .thenComparingLong(key -> Long.parseLong(key.group(3))))
                        .collect(toList());
        for (Matcher key : keys) {
            if (Long.parseLong(key.group(3))
                    <= changes.getOrDefault(Long.valueOf(key.group(2)), 0L)) {
                byte[] value = map.get(key.group());
                note(key.group(1), key.group(), value == null ? new byte[0] : value);
            } else if (Long.parseLong(key.group(2)) < term) {
                discard(key.group());
            }
        }
        Set<Long> inUse = keys.stream().map(key -> Long.valueOf(key.group(2))).collect(toSet());
        changes.keySet().removeIf(each -> each != term && !inUse.contains(each));
    }

    private void note(String key, String place, byte[] value) {
        Optional.ofNullable(places.remove(key)).ifPresent(this::discard);
        if (value.length == 0) {
            entries.remove(key);
            discard(place);
        } else {
            entries.put(key, value);
            places.put(key, place);
        }
    }

    private void discard(String place) {
        cleaner.execute(() -> map.remove(place));
    }

    synchronized Map<String, byte[]> entries() {
        return Map.copyOf(entries);
    }

    synchronized Optional<byte[]> get(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    synchronized void commit(Map<String, Optional<byte[]>> values) {
        if (values.isEmpty()) {
            return;
        }
        String suffix = "@" + term + "." + changes.merge(term, 1L, Long::sum);
        Map<String, byte[]> written =
                Maps.transformValues(values, value -> value.orElse(new byte[0]));
        byte[] next = writeHead();
        require(
                () -> {
                    written.forEach((key, value) -> map.put(key + suffix, value));
                    return map.replace(HEAD, head, next);
                });
        head = next;
        written.forEach((key, value) -> note(key, key + suffix, value));
    }

    /** Throws unless this leader still holds the store. */
    synchronized void verify() {
        require(() -> Arrays.equals(map.get(HEAD), head));
    }

    /** After a failure nobody knows what the store holds, so only a new term can go on. */
    private void require(BooleanSupplier step) {
        if (isLost) {
            throw deposed();
        }
        isLost = true;
        try {
            isLost = !step.getAsBoolean();
        } catch (StorageException e) {
            throw WeirException.unavailable("ONOS's storage does not answer");
        }
        if (isLost) {
            throw deposed();
        }
    }
}
