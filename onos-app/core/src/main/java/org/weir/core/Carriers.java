package org.weir.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.onlab.packet.MacAddress;
import org.onlab.packet.VlanId;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.PortNumber;
import org.onosproject.net.flow.DefaultFlowRule;
import org.onosproject.net.flow.DefaultTrafficSelector;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.flow.FlowEntry;
import org.onosproject.net.flow.FlowRule;
import org.onosproject.net.flow.FlowRuleOperations;
import org.onosproject.net.flow.FlowRuleOperationsContext;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.flow.TrafficSelector;
import org.onosproject.net.flow.TrafficTreatment;
import org.weir.planner.Deployment;
import org.weir.planner.Hop;
import org.weir.planner.Labels;

/** Gives unpatched switches plain rules, which carry labelled frames and drop strangers. */
final class Carriers {
    private static final long PATIENCE_SECONDS = 5;

    private final FlowRuleService service;
    private final ApplicationId app;

    Carriers(FlowRuleService service, ApplicationId app) {
        this.service = service;
        this.app = app;
    }

    /** A switch that has just connected may have lost rules that ONOS takes it to have. */
    void deploy(long dpid, Deployment deployment, int priority, boolean isNew) {
        Map<FlowRule, FlowRule> present = new HashMap<>();
        for (FlowEntry rule : service.getFlowEntries(Devices.id(dpid))) {
            if (rule.appId() == app.id()
                    && rule.state() != FlowEntry.FlowEntryState.PENDING_REMOVE) {
                present.put(rule, rule);
            }
        }
        var changes = FlowRuleOperations.builder();
        int count = 0;
        for (FlowRule rule : rules(dpid, deployment, priority)) {
            FlowRule old = present.remove(rule);
            if (isNew || old == null || !old.exactMatch(rule)) {
                changes.add(rule);
                count++;
            }
        }
        present.keySet().forEach(changes::remove);
        if (count + present.size() > 0) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            service.apply(changes.build(reportingTo(done)));
            if (!done.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join()) {
                throw new SwitchException(dpid, false, "has not taken Weir's flow rules");
            }
        }
    }

    private static FlowRuleOperationsContext reportingTo(CompletableFuture<Boolean> done) {
        return new FlowRuleOperationsContext() {
            @Override
            public void onSuccess(FlowRuleOperations operations) {
                done.complete(true);
            }

            @Override
            public void onError(FlowRuleOperations operations) {
                done.complete(false);
            }
        };
    }

    private List<FlowRule> rules(long dpid, Deployment deployment, int priority) {
        List<FlowRule> rules = new ArrayList<>();
        for (int in : deployment.linkPorts) {
            for (Hop hop : deployment.hops) {
                TrafficSelector.Builder selector =
                        DefaultTrafficSelector.builder().matchInPort(PortNumber.portNumber(in));
                MacAddress label = MacAddress.valueOf(hop.label);
                rules.add(
                        rule(
                                dpid,
                                priority + (hop.isDetour ? 2 : 1),
                                hop.isDetour
                                        ? selector.matchEthSrc(label)
                                        : selector.matchEthDst(label),
                                treatment(hop, in)));
            }
        }
        if (!rules.isEmpty()) {
            TrafficSelector.Builder labelled =
                    DefaultTrafficSelector.builder()
                            .matchEthSrc(MacAddress.valueOf(Labels.MAC))
                            .matchEthDstMasked(
                                    MacAddress.valueOf(Labels.PREFIX),
                                    MacAddress.valueOf(Labels.PREFIX_MASK));
            rules.add(
                    rule(
                            dpid,
                            priority,
                            labelled,
                            DefaultTrafficTreatment.builder().drop().build()));
        }
        return rules;
    }

    /** After a detour, a frame may have to leave by the port that it came in at. */
    private static TrafficTreatment treatment(Hop hop, int in) {
        TrafficTreatment.Builder treatment = DefaultTrafficTreatment.builder();
        if (hop.isDetour && hop.arrives) {
            treatment.setEthSrc(MacAddress.valueOf(Labels.MAC));
        } else if (hop.host != null) {
            treatment.setEthDst(MacAddress.valueOf(hop.host.mac));
            if (hop.host.vlan != 0) {
                treatment.pushVlan().setVlanId(VlanId.vlanId((short) hop.host.vlan));
            }
        }
        hop.ports.forEach(
                port ->
                        treatment.setOutput(
                                port == in ? PortNumber.IN_PORT : PortNumber.portNumber(port)));
        return treatment.build();
    }

    private FlowRule rule(
            long dpid, int priority, TrafficSelector.Builder selector, TrafficTreatment treatment) {
        return DefaultFlowRule.builder()
                .forDevice(Devices.id(dpid))
                .fromApp(app)
                .makePermanent()
                .withPriority(priority)
                .withSelector(selector.build())
                .withTreatment(treatment)
                .build();
    }
}
