package org.weir.core;

import com.google.common.base.Splitter;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;

/** How far the senders and receivers of some channels have got, from the switches' replies. */
final class Positions {
    /** Datagrams, by channel and series. */
    private final Table<String, String, Integer> sent = HashBasedTable.create();

    private final Map<List<Object>, Integer> received = new HashMap<>();

    /** The switches on which each channel's receiver runs. */
    private final SetMultimap<String, Long> running = HashMultimap.create();

    Positions(Map<Long, String> replies) {
        replies.forEach(
                (dpid, reply) ->
                        Splitter.on('\n')
                                .omitEmptyStrings()
                                .split(reply)
                                .forEach(line -> read(dpid, Splitter.on(' ').splitToList(line))));
    }

    private void read(long dpid, List<String> words) {
        if (words.get(0).equals("running")) {
            running.put(words.get(1), dpid);
        } else if (words.get(0).equals("sent")) {
            sent.put(
                    words.get(1),
                    words.get(2),
                    later(
                            sent.get(words.get(1), words.get(2)),
                            Integer.parseUnsignedInt(words.get(3))));
        } else if (words.get(0).equals("received")) {
            received.put(
                    List.of(dpid, words.get(1), words.get(2)),
                    Integer.parseUnsignedInt(words.get(3)));
        }
    }

    /** A moved sender is on two switches, with one series. The numbers wrap round. */
    private static int later(@Nullable Integer first, int second) {
        return first != null && first - second > 0 ? first : second;
    }

    Set<Long> receivingSwitches() {
        return Set.copyOf(running.values());
    }

    /** Whether every running receiver has had what was sent at an earlier time. */
    boolean hasAllOf(Positions earlier) {
        return running.entries().stream()
                .allMatch(
                        receiver ->
                                earlier.sent.row(receiver.getKey()).entrySet().stream()
                                        .allMatch(
                                                series ->
                                                        received.getOrDefault(
                                                                                List.of(
                                                                                        receiver
                                                                                                .getValue(),
                                                                                        receiver
                                                                                                .getKey(),
                                                                                        series
                                                                                                .getKey()),
                                                                                0)
                                                                        - series.getValue()
                                                                >= 0));
    }
}
