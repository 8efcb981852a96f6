package org.weir.planner;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.weir.api.WeirException;
import org.weir.language.plan.Endpoint;
import org.weir.language.plan.Framing;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Position;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;

/** Refuses a pipeline whose addresses contradict each other, or those of other pipelines. */
final class Conflicts {
    private final Map<Endpoint, Framing> framings = new HashMap<>();
    private final Map<InetAddress, Boolean> virtual = new HashMap<>();
    private final Map<InetAddress, NextHop> nextHops = new HashMap<>();

    private Conflicts() {}

    static void check(Program added, Collection<Program> all) {
        Conflicts seen = new Conflicts();
        int operators = 0;
        for (Program program : all) {
            operators += program.size();
            if (!program.equals(added)) {
                program.sources.forEach(seen::remember);
                program.receivers.forEach(seen::remember);
            }
        }
        if (operators > Operator.MOST_ON_A_SWITCH) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "all pipelines together can have at most "
                            + Operator.MOST_ON_A_SWITCH
                            + " operators");
        }
        if (all.stream().mapToInt(each -> each.statefulOperators).sum()
                > Operator.MOST_WITH_STATE) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "all pipelines together can have at most "
                            + Operator.MOST_WITH_STATE
                            + " windows, joins and patterns");
        }
        added.sources.forEach(seen::check);
        added.pipeline.queries.forEach(query -> query.sinks.forEach(seen::check));
    }

    private void remember(Source source) {
        framings.put(source.address, source.framing);
        virtual.put(source.address.address, source.virtual);
    }

    private void remember(Receiver receiver) {
        nextHops.put(receiver.endpoint.address, receiver.nextHop);
    }

    private void check(Source source) {
        InetAddress address = source.address.address;
        if (!framings.getOrDefault(source.address, source.framing).equals(source.framing)) {
            throw conflict(
                    source.position,
                    "another schema reads " + source.address + " in another format or framing");
        } else if (virtual.getOrDefault(address, source.virtual) != source.virtual) {
            throw conflict(
                    source.position,
                    text(address) + " is virtual for one schema and not for another");
        } else if (source.virtual && nextHops.containsKey(address)) {
            throw conflict(
                    source.position,
                    text(address) + " is a receiver's address, so it cannot be virtual");
        }
        remember(source);
    }

    private void check(Sink sink) {
        for (Receiver receiver : sink.receivers) {
            InetAddress address = receiver.endpoint.address;
            if (virtual.getOrDefault(address, false)) {
                throw conflict(
                        sink.position,
                        text(address)
                                + " is a virtual source: to chain statements, use 'insert into'");
            } else if (!nextHops.getOrDefault(address, receiver.nextHop).equals(receiver.nextHop)) {
                throw conflict(
                        sink.position,
                        "another sink reaches " + text(address) + " by another gateway or VLAN");
            }
            remember(receiver);
        }
    }

    private static String text(InetAddress address) {
        return InetAddresses.toAddrString(address);
    }

    private static WeirException conflict(Position position, String reason) {
        return position.error(WeirException.Kind.CONFLICT, reason);
    }
}
