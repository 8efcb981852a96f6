package org.weir.web;

import static org.weir.web.Views.weir;

import com.google.common.collect.Maps;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Response;
import org.weir.api.Demand;
import org.weir.api.Facility;
import org.weir.api.NetworkStatus;
import org.weir.api.PipelineStatus;
import org.weir.api.State;
import org.weir.api.Statistics;

/**
 * Counters and gauges for Prometheus. Its sums over operators are made here, so none counts twice.
 */
@Path("metrics")
public class MetricsResource {

    private static final Set<String> GAUGES =
            Set.of("keys", "max_keys", "state_bytes", "max_state_bytes");

    private final Metrics metrics = new Metrics();

    @GET
    public Response get() throws IOException {
        Statistics statistics = weir().statistics(null);
        weir().pipelines().forEach(this::addPipeline);
        weir().network()
                .switches
                .forEach(each -> addSwitch(each, !statistics.silent.contains(each.device)));
        for (Facility kind : List.of(Facility.PROCESSOR, Facility.TUNNEL)) {
            weir().facilities(kind)
                    .forEach(
                            each ->
                                    metrics.gauge(
                                            kind + "_up",
                                            "1 if a " + kind + " can be used.",
                                            Labels.of("name", each.name),
                                            each.up));
        }
        Set<List<String>> counted = new HashSet<>();
        for (Statistics.Operator operator : statistics.operators) {
            addOperator(operator);
            addSums("pipeline", Labels.of("pipeline", operator.pipeline), operator);
            if (counted.add(List.of(operator.device, operator.id))) { // Pipelines share operators.
                addSums("switch", Labels.of("device", operator.device), operator);
            }
        }
        for (Statistics.Port port : statistics.ports) {
            port.counters.forEach(
                    (name, count) ->
                            metrics.count(
                                    "switch_port_drops",
                                    "Packets that a port dropped, unseen by any operator.",
                                    Labels.of(
                                            "device",
                                            port.device,
                                            "port",
                                            Long.toString(port.port),
                                            "direction",
                                            name.replace("_dropped", "")),
                                    count));
        }
        return metrics.response();
    }

    private void addPipeline(PipelineStatus pipeline) {
        Labels labels = Labels.of("pipeline", pipeline.name);
        for (State state : State.values()) {
            metrics.gauge(
                    "pipeline_state",
                    "1 for the state that a pipeline is in.",
                    labels.add("state", state.toString()),
                    state == pipeline.state);
        }
        addSums("pipeline", labels, 0, 0, Maps.toMap(Statistics.DROP_REASONS, reason -> 0L));
    }

    private void addSwitch(NetworkStatus.Switch each, boolean answers) {
        Labels labels = Labels.of("device", each.device);
        metrics.gauge(
                "switch_up",
                "1 if a switch is connected, and answers.",
                labels,
                each.connected && answers);
        metrics.gauge("switch_patched", "1 if a switch can run operators.", labels, each.patched);
        metrics.gauge(
                "switch_drained", "1 if a switch is kept free of stages.", labels, each.drained);
        metrics.gauge("switch_stages", "The stages on a switch.", labels, each.stages.size());
        addDemand("used", "that a switch's stages take.", labels, each.used);
        addDemand(
                "capacity",
                "that a switch's stages may take, or 0 for no limit.",
                labels,
                each.capacity);
        if (each.patched && each.connected && answers) {
            addSums("switch", labels, 0, 0, Maps.toMap(Statistics.DROP_REASONS, reason -> 0L));
        }
    }

    private void addDemand(String name, String help, Labels labels, Demand demand) {
        metrics.gauge(
                "switch_" + name + "_events_per_second",
                "The rate " + help,
                labels,
                demand.eventsPerSecond);
        metrics.gauge(
                "switch_" + name + "_state_bytes", "The memory " + help, labels, demand.stateBytes);
    }

    private void addSums(String scope, Labels labels, Statistics.Operator operator) {
        addSums(
                scope,
                labels,
                operator.kind.equals("source") ? operator.counters.getOrDefault("in", 0L) : 0,
                operator.kind.equals("encode") ? operator.counters.getOrDefault("passed", 0L) : 0,
                operator.drops());
    }

    private void addSums(
            String scope, Labels labels, long events, long rows, Map<String, Long> drops) {
        metrics.count(
                scope + "_events",
                "Records that came to a " + scope + "'s sources.",
                labels,
                events);
        metrics.count(scope + "_rows", "Rows that a " + scope + " sent to sinks.", labels, rows);
        drops.forEach(
                (name, count) ->
                        metrics.count(
                                scope + "_drops",
                                "Events that a " + scope + " dropped.",
                                withReason(labels, name),
                                count));
    }

    private static Labels withReason(Labels labels, String counter) {
        return labels.add("reason", counter.replaceFirst("^drop_", ""));
    }

    private void addOperator(Statistics.Operator operator) {
        Labels labels =
                Labels.of(
                        "pipeline",
                        operator.pipeline,
                        "device",
                        operator.device,
                        "id",
                        operator.id,
                        "kind",
                        operator.kind,
                        "name",
                        operator.name);
        operator.counters.forEach(
                (name, count) -> {
                    if (Statistics.DROP_REASONS.contains(name)) {
                        metrics.count(
                                "operator_drops",
                                "Events that an operator dropped.",
                                withReason(labels, name),
                                count);
                    } else if (GAUGES.contains(name)) {
                        metrics.gauge(
                                "operator_" + name,
                                "An operator's use of state, or its limit.",
                                labels,
                                count);
                    } else {
                        metrics.count(
                                "operator_" + name,
                                "An operator's counter '" + name + "'.",
                                labels,
                                count);
                    }
                });
    }
}
