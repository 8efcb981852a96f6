package org.weir.language;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.SwitchNames;
import org.weir.api.SwitchPort;
import org.weir.api.WeirException;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Field;
import org.weir.language.plan.Format;
import org.weir.language.plan.Framing;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.Source;
import org.weir.language.plan.Type;

/** Reads a {@code @Source} whose events are the headers of packets. */
final class PacketSources {
    /** In the order in which switches number them. */
    static final List<Field> FIELDS =
            List.of(
                    new Field("src", Type.STRING),
                    new Field("dst", Type.STRING),
                    new Field("protocol", Type.INT),
                    new Field("srcPort", Type.INT),
                    new Field("dstPort", Type.INT),
                    new Field("length", Type.INT),
                    new Field("tcpFlags", Type.INT),
                    new Field("syn", Type.BOOLEAN),
                    new Field("ack", Type.BOOLEAN),
                    new Field("fin", Type.BOOLEAN),
                    new Field("rst", Type.BOOLEAN),
                    new Field("etherType", Type.INT),
                    new Field("vlan", Type.INT),
                    new Field("time", Type.LONG));

    private static final int MOST_PORTS = 1024;

    private PacketSources() {}

    static Source read(Annotation source, List<Field> fields, String slice) {
        List<String> names = source.strings("ports");
        if (names.size() > MOST_PORTS || (names.isEmpty() && source.has("ports"))) {
            throw source.error(
                    "ports",
                    "give 1 to " + MOST_PORTS + " ports, or leave 'ports' out for all edge ports");
        }
        Set<SwitchPort> ports = names.stream().map(name -> port(source, name)).collect(toSet());
        List<Binding> bindings =
                fields.stream().map(field -> bind(source, field)).collect(toList());
        Optional<Integer> rate = source.integer("rate", 1, Integer.MAX_VALUE);
        source.finish();
        return new Source(
                source.position(),
                Inlet.ofPackets(slice, ports),
                rate,
                new Framing(Format.PACKETS, Map.of()),
                bindings,
                0);
    }

    private static SwitchPort port(Annotation source, String name) {
        try {
            return name.contains("/")
                    ? SwitchPort.parse(name)
                    : new SwitchPort(SwitchNames.parse(name), SwitchPort.ALL_EDGES);
        } catch (WeirException e) {
            throw source.error("ports", e.reason);
        }
    }

    private static Binding bind(Annotation source, Field field) {
        List<String> names = Lists.transform(FIELDS, each -> each.name);
        int index = names.indexOf(field.name);
        if (index < 0) {
            throw source.error(
                    "format",
                    "packets have no field "
                            + Errors.quote(field.name)
                            + ", only "
                            + String.join(", ", names));
        }
        Type type = FIELDS.get(index).type;
        if (field.type != type && !(type == Type.INT && field.type == Type.LONG)) {
            throw source.error(
                    "format", "in packets, " + Errors.quote(field.name) + " is of type " + type);
        }
        return Binding.positioned(field.type, Map.of("at", index));
    }
}
