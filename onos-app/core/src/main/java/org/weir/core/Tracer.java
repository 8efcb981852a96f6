package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.weir.api.Slice;
import org.weir.api.SwitchNames;
import org.weir.api.Trace;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.planner.Operator;
import org.weir.planner.Program;
import org.weir.planner.Rehearsal;
import org.weir.planner.Tap;

/** Has a switch run one datagram through a copy of a pipeline, so that the verdicts are its own. */
final class Tracer {
    private static final int MAX_PAYLOAD = 9216;
    private static final Duration PRODUCER_PATIENCE = Duration.ofMillis(500);

    private final Southbound southbound;
    private final Reconciler reconciler;
    private final Prober prober;
    private final Survey survey;

    Tracer(Southbound southbound, Reconciler reconciler, Prober prober, Survey survey) {
        this.southbound = southbound;
        this.reconciler = reconciler;
        this.prober = prober;
        this.survey = survey;
    }

    Trace trace(Snapshot now, String name, Trace.Input input) {
        Program program = now.program(name);
        byte[] payload = payload(input);
        long entrance = locate(input.producer.strip(), Slice.of(name), now);
        Rehearsal rehearsal = new Rehearsal(now.plan, program, input.source.strip(), entrance);
        if (!now.switches().contains(entrance)) {
            return new Trace(
                    List.of(),
                    List.of(),
                    "Weir does not see it, since "
                            + SwitchNames.of(entrance)
                            + " is no patched switch that is connected.",
                    List.of());
        }
        List<Operator> stateful =
                rehearsal.roles.stream()
                        .filter(each -> each.keepsState)
                        .map(each -> each.operator)
                        .collect(toList());
        try {
            StateCopies copies =
                    reconciler.exclusivelyGet(
                            () -> new StateCopies(southbound, now.switches(), stateful));
            String reply = southbound.ask(entrance, request(rehearsal, payload, copies));
            return new TraceReport(rehearsal, Tap.allOf(now.plan.graph, program).values(), reply)
                    .write(copies.lacking);
        } catch (SwitchException e) {
            throw WeirException.unavailable(requireNonNull(e.getMessage()));
        }
    }

    private static byte[] payload(Trace.Input input) {
        String digits =
                CharMatcher.whitespace()
                        .removeFrom(input.event)
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("^0x", "");
        if (input.hex && !Payloads.HEX.canDecode(digits)) {
            throw WeirException.invalid("the event is not pairs of hexadecimal digits");
        }
        byte[] payload = input.hex ? Payloads.HEX.decode(digits) : input.event.getBytes(UTF_8);
        if (payload.length == 0 || payload.length > MAX_PAYLOAD) {
            throw WeirException.invalid("an event has 1 to " + MAX_PAYLOAD + " bytes");
        }
        return payload;
    }

    private long locate(String producer, String slice, Snapshot now) {
        if (producer.isEmpty()) {
            return now.switches().stream()
                    .min(Long::compare)
                    .orElseThrow(() -> WeirException.conflict("no patched switch is connected"));
        } else if (SwitchNames.isName(producer)) {
            return SwitchNames.parse(producer);
        } else if (!InetAddresses.isInetAddress(producer)) {
            throw WeirException.invalid(
                    "a producer is a host's IP address, or a switch such as s3");
        }
        NextHop host = new NextHop(InetAddresses.forString(producer), 0, slice);
        prober.seek(Set.of(host), now.catalog.facilities, PRODUCER_PATIENCE);
        return survey.locate(host, now.catalog.facilities)
                .orElseThrow(
                        () ->
                                new WeirException(
                                        WeirException.Kind.NOT_FOUND, "no host answers at " + host))
                .dpid;
    }

    private static String request(Rehearsal rehearsal, byte[] payload, StateCopies copies) {
        StringBuilder text =
                new StringBuilder(Southbound.command("trace", List.of(rehearsal.sourceId)));
        text.append("\nweir-trace 1\ndatagram ")
                .append(Payloads.toWord(payload))
                .append("\nend\n\n");
        rehearsal.definitions.forEach(
                (id, definition) ->
                        text.append("add ")
                                .append(Operator.format(id))
                                .append(' ')
                                .append(definition)
                                .append('\n'));
        copies.states.forEach(
                (id, state) ->
                        text.append('\n').append(Operator.format(id)).append('\n').append(state));
        return text.toString();
    }
}
