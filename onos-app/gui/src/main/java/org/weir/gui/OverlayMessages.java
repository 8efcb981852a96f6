package org.weir.gui;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.onosproject.net.DeviceId;
import org.onosproject.net.link.LinkService;
import org.onosproject.ui.RequestHandler;
import org.onosproject.ui.UiMessageHandler;
import org.onosproject.ui.topo.DeviceHighlight;
import org.onosproject.ui.topo.Highlights;
import org.onosproject.ui.topo.LinkHighlight;
import org.onosproject.ui.topo.NodeBadge;
import org.onosproject.ui.topo.TopoJson;
import org.onosproject.ui.topo.TopoUtils;
import org.weir.api.Explanation;
import org.weir.api.Json;
import org.weir.api.WeirException;
import org.weir.api.WeirService;

/** Answers the topology overlay, which asks for one pipeline's switches and links at a time. */
final class OverlayMessages extends UiMessageHandler {
    @Override
    protected Collection<RequestHandler> createRequestHandlers() {
        return List.of(
                new RequestHandler("weirHighlight") {
                    @Override
                    public void process(ObjectNode payload) {
                        List<String> names =
                                Lists.transform(
                                        get(WeirService.class).pipelines(), each -> each.name);
                        sendMessage("weirPipelines", Json.object().set("names", Json.tree(names)));
                        sendMessage(
                                TopoJson.highlightsMessage(
                                        highlights(payload.path("name").asText())));
                    }
                });
    }

    /** What is no pipeline, or does not compile, clears them. */
    private Highlights highlights(String name) {
        Explanation plan;
        try {
            plan = get(WeirService.class).explain(name, null);
        } catch (WeirException e) {
            return new Highlights();
        }
        Highlights highlights = new Highlights().subdueAllElse(Highlights.Amount.MINIMALLY);
        Map<String, Integer> operators = new TreeMap<>();
        plan.stages.forEach(
                stage ->
                        stage.devices.forEach(
                                device ->
                                        operators.merge(
                                                device, stage.operators.size(), Integer::sum)));
        Set<String> used = new TreeSet<>();
        for (Explanation.Path path : plan.paths) {
            for (List<String> ends : path.links) {
                ends.forEach(device -> operators.putIfAbsent(device, 0));
                get(LinkService.class).getDeviceEgressLinks(DeviceId.deviceId(ends.get(0))).stream()
                        .filter(link -> link.dst().deviceId().toString().equals(ends.get(1)))
                        .forEach(link -> used.add(TopoUtils.canonicalLinkKey(link).asId()));
            }
        }
        used.forEach(
                id ->
                        highlights.add(
                                new LinkHighlight(id, LinkHighlight.Flavor.PRIMARY_HIGHLIGHT)));
        operators.forEach(
                (device, count) -> {
                    DeviceHighlight highlight = new DeviceHighlight(device);
                    if (count > 0) {
                        highlight.setBadge(NodeBadge.number(count));
                    }
                    highlights.add(highlight);
                });
        return highlights;
    }
}
