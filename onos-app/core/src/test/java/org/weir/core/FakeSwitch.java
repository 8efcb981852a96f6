package org.weir.core;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.weir.planner.Operator;

/** Holds what it is sent, as a switch does. */
final class FakeSwitch extends Southbound {
    final Map<String, String> held = new TreeMap<>();
    final List<String> commands = new ArrayList<>();
    int changes;

    @Override
    Map<Long, Long> connections() {
        return Map.of(1L, 1L);
    }

    @Override
    void emit(long dpid, byte[] packetOut) {
        changes++;
    }

    @Override
    String ask(long dpid, String command) {
        commands.add(command);
        if (command.startsWith("write")) {
            return "";
        }
        for (String line : Iterables.skip(Splitter.on('\n').split(command), 1)) {
            List<String> words = Splitter.on(' ').limit(3).splitToList(line);
            held.compute(
                    "operator " + words.get(1),
                    (key, old) -> words.size() > 2 ? " " + words.get(2) : null);
            changes++;
        }
        return command.equals("dump")
                ? held.entrySet().stream()
                        .map(each -> each.getKey() + each.getValue())
                        .collect(joining("\n"))
                : "";
    }

    @Override
    void modify(long dpid, RawMessage.Kind kind, List<byte[]> mods) {
        for (byte[] mod : mods) {
            ByteBuffer bytes = ByteBuffer.wrap(mod);
            if (kind == RawMessage.Kind.GROUP_MOD) {
                held.compute(
                        "group 0x" + Integer.toHexString(bytes.getInt(4)),
                        (key, old) -> mod.length > 8 ? "" : null);
            } else if (bytes.getLong(0) != 0) {
                held.put("flow " + Operator.format(bytes.getLong(0)), "");
            } else {
                held.remove("flow " + Operator.format(bytes.getLong(36)));
            }
            changes++;
        }
    }
}
