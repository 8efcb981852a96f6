package org.weir.planner;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.weir.api.Endpoint;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Field;
import org.weir.language.plan.Format;
import org.weir.language.plan.Framing;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.Part;
import org.weir.language.plan.Position;
import org.weir.language.plan.Source;

/** The addresses that processors are sent rows from, and so reply to. The switches own them. */
public final class Replies {
    /** For the answers to the controller's roll call. */
    public static final int ROLL_CALL_PORT = 9871;

    static final int IGNORED_PORT = 9;
    static final List<InetAddress> ADDRESSES =
            List.of(Settings.DEFAULT.address, Settings.DEFAULT.address6);

    private static final int FIRST_PORT = 10_000;

    private Replies() {}

    public static Endpoint address(boolean isIpv6, int port) {
        return new Endpoint(ADDRESSES.get(isIpv6 ? 1 : 0), port);
    }

    static int port(int number) {
        return FIRST_PORT + number;
    }

    static Source source(Stop stop, Endpoint address, List<Field> fields) {
        boolean isCsv = stop.format == Format.CSV;
        List<Binding> bindings = new ArrayList<>();
        for (Field field : fields) {
            bindings.add(
                    isCsv
                            ? Binding.positioned(field.type, Map.of("at", bindings.size()))
                            : Binding.named(field.type, Part.KEY, field.name));
        }
        return new Source(
                new Position(0, 0),
                Inlet.at(stop.slice, address, true, false),
                Optional.empty(),
                new Framing(stop.format, Map.of()),
                bindings,
                isCsv ? fields.size() : 0);
    }
}
