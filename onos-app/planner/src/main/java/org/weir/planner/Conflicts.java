package org.weir.planner;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.weir.api.Endpoint;
import org.weir.api.Slice;
import org.weir.api.WeirException;
import org.weir.language.plan.Framing;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Position;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;

/** Refuses a pipeline whose addresses contradict each other, or those of other pipelines. */
final class Conflicts {
    private static final int MOST_VISITS = 1024;
    private static final int MOST_RULES = 4000;

    private final Map<Endpoint, Framing> framings = new HashMap<>();
    private final Map<InetAddress, Boolean> virtual = new HashMap<>();
    private final Map<InetAddress, NextHop> nextHops = new HashMap<>();

    private Conflicts() {}

    static void check(Program added, Collection<Program> all) {
        Conflicts seen = new Conflicts();
        String slice = Slice.of(added.pipeline.name);
        for (Program program : all) {
            if (!program.equals(added) && Slice.of(program.pipeline.name).equals(slice)) {
                program.sources.forEach(seen::remember);
                program.receivers.forEach(seen::remember);
            }
        }
        limit(all, Program::size, Operator.MOST_ON_A_SWITCH, "operators");
        limit(
                all,
                each -> each.statefulOperators,
                Operator.MOST_WITH_STATE,
                "windows, joins and patterns");
        limit(all, Program::visits, MOST_VISITS, "stages of chains");
        limit(
                all,
                program -> program.actors.stream().mapToInt(each -> each.act.mostRules).sum(),
                MOST_RULES,
                "rules for @Act");
        added.sources.forEach(
                source -> source.inlet.address.ifPresent(address -> seen.check(source, address)));
        added.pipeline.queries.forEach(query -> query.sinks.forEach(seen::check));
    }

    private static void limit(
            Collection<Program> all, ToIntFunction<Program> count, int most, String what) {
        if (all.stream().mapToInt(count).sum() > most) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "all pipelines together can have at most " + most + " " + what);
        }
    }

    private void remember(Source source) {
        source.inlet.address.ifPresent(
                address -> {
                    framings.put(address, source.framing);
                    virtual.put(address.address, source.inlet.virtual);
                });
    }

    private void remember(Receiver receiver) {
        nextHops.put(receiver.endpoint.address, receiver.nextHop);
    }

    private void check(Source source, Endpoint endpoint) {
        InetAddress address = endpoint.address;
        if (Replies.ADDRESSES.contains(address)) {
            throw conflict(source.position, text(address) + " is Weir's own address");
        } else if (source.inlet.mirror
                && address.isMulticastAddress()
                && !source.inlet.slice.equals(Slice.DEFAULT)) {
            throw conflict(
                    source.position, "in a slice, originals cannot go on to a multicast group");
        } else if (!framings.getOrDefault(endpoint, source.framing).equals(source.framing)) {
            throw conflict(
                    source.position,
                    "another schema reads " + endpoint + " in another format or framing");
        } else if (virtual.getOrDefault(address, source.inlet.virtual) != source.inlet.virtual) {
            throw conflict(
                    source.position,
                    text(address) + " is virtual for one schema and not for another");
        } else if (source.inlet.virtual && nextHops.containsKey(address)) {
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
