package org.weir.core;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.api.Facilities;
import org.weir.api.Facility;
import org.weir.api.FacilityStatus;
import org.weir.api.Processor;
import org.weir.api.Slice;
import org.weir.api.SwitchNames;
import org.weir.api.SwitchPort;
import org.weir.api.Tunnel;
import org.weir.planner.Catalog;
import org.weir.planner.Network;
import org.weir.planner.Quotas;
import org.weir.planner.Reports;

/** Says how processors, slices and tunnels are doing. */
final class FacilityReports {
    private final Snapshot now;
    private final Survey survey;

    FacilityReports(Snapshot now, Survey survey) {
        this.now = now;
        this.survey = survey;
    }

    List<FacilityStatus> of(Facility kind) {
        Facilities all = now.catalog.facilities;
        Map<String, FacilityStatus> found =
                kind == Facility.PROCESSOR
                        ? Maps.transformEntries(all.processors, this::processor)
                        : kind == Facility.SLICE
                                ? Maps.transformEntries(all.slices, this::slice)
                                : Maps.transformEntries(all.tunnels, this::tunnel);
        return List.copyOf(found.values());
    }

    private FacilityStatus processor(String name, Processor processor) {
        Network.Host host =
                now.plan.situation.network.hosts.get(Catalog.hopTo(Slice.of(name), processor));
        boolean answers = !now.plan.graph.courses.silent.contains(name);
        String detail =
                host == null
                        ? "no host answers at its address"
                        : (answers
                                        ? "at "
                                        : now.plan.situation.network.switches.contains(host.dpid)
                                                ? "it does not send an empty datagram back, at "
                                                : "its switch is not patched, at ")
                                + new SwitchPort(host.dpid, host.port);
        return new FacilityStatus(
                name,
                processor,
                answers,
                detail,
                now.catalog.programs().stream()
                        .filter(
                                each ->
                                        Slice.of(each.pipeline.name).equals(Slice.of(name))
                                                && each.functions().contains(processor.function))
                        .map(each -> each.pipeline.name)
                        .collect(toList()));
    }

    private FacilityStatus slice(String name, Slice slice) {
        Quotas quotas = new Quotas(now.catalog, name);
        return new FacilityStatus(name, slice, true, quotas.toString(), quotas.pipelines);
    }

    private FacilityStatus tunnel(String name, Tunnel tunnel) {
        String fault =
                List.of(tunnel.from, tunnel.to).stream()
                        .map(
                                port ->
                                        !now.switches().contains(port.dpid)
                                                ? SwitchNames.of(port.dpid)
                                                        + " is no patched switch that is connected"
                                                : survey.lacks(port)
                                                        ? "there is no port " + port
                                                        : "")
                        .filter(each -> !each.isEmpty())
                        .collect(joining(", and "));
        Set<String> ends = Set.of(SwitchNames.of(tunnel.from.dpid), SwitchNames.of(tunnel.to.dpid));
        Reports reports = now.reports();
        return new FacilityStatus(
                name,
                tunnel,
                fault.isEmpty(),
                fault,
                now.catalog.programs().stream()
                        .filter(program -> reports.crosses(program, ends))
                        .map(each -> each.pipeline.name)
                        .collect(toList()));
    }
}
