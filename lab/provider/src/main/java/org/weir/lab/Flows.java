package org.weir.lab;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.onosproject.net.flow.CompletedBatchOperation;
import org.onosproject.net.flow.DefaultFlowEntry;
import org.onosproject.net.flow.FlowEntry;
import org.onosproject.net.flow.FlowRule;
import org.onosproject.net.flow.FlowRuleProvider;
import org.onosproject.net.flow.FlowRuleProviderRegistry;
import org.onosproject.net.flow.FlowRuleProviderService;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.flow.oldbatch.FlowRuleBatchEntry;
import org.onosproject.net.flow.oldbatch.FlowRuleBatchOperation;
import org.onosproject.net.provider.AbstractProvider;
import org.onosproject.openflow.controller.Dpid;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.openflow.controller.OpenFlowEventListener;
import org.onosproject.openflow.controller.OpenFlowSwitch;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.projectfloodlight.openflow.protocol.OFFlowMod;
import org.projectfloodlight.openflow.protocol.OFFlowStatsEntry;
import org.projectfloodlight.openflow.protocol.OFFlowStatsReply;
import org.projectfloodlight.openflow.protocol.OFGroupDescStatsEntry;
import org.projectfloodlight.openflow.protocol.OFGroupDescStatsReply;
import org.projectfloodlight.openflow.protocol.OFMessage;
import org.projectfloodlight.openflow.types.OFBufferId;
import org.projectfloodlight.openflow.types.OFPort;
import org.projectfloodlight.openflow.types.TableId;
import org.projectfloodlight.openflow.types.U64;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Installs ONOS's flow rules. Like stock ONOS, it polls each switch and deletes the flows and
 * groups that it does not know.
 */
@Component(
        immediate = true,
        service = {})
public class Flows extends AbstractProvider implements FlowRuleProvider, OpenFlowEventListener {
    private static final Logger log = LoggerFactory.getLogger(Flows.class);
    private static final int POLL_SECONDS = 5;

    @Reference protected FlowRuleProviderRegistry registry;
    @Reference protected FlowRuleService store;
    @Reference protected OpenFlowController controller;

    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
    private FlowRuleProviderService flows;

    public Flows() {
        super(Lab.PROVIDER);
    }

    @Activate
    protected void activate() {
        flows = registry.register(this);
        controller.addEventListener(this);
        var unused =
                poller.scheduleWithFixedDelay(
                        () -> controller.getMasterSwitches().forEach(Flows::poll),
                        POLL_SECONDS,
                        POLL_SECONDS,
                        SECONDS);
    }

    @Deactivate
    protected void deactivate() {
        poller.shutdownNow();
        controller.removeEventListener(this);
        registry.unregister(this);
    }

    private static void poll(OpenFlowSwitch sw) {
        sw.sendMsg(
                Lab.OPENFLOW
                        .buildFlowStatsRequest()
                        .setTableId(TableId.ALL)
                        .setOutPort(OFPort.ANY)
                        .build());
        sw.sendMsg(Lab.OPENFLOW.buildGroupDescStatsRequest().build());
    }

    @Override
    public void applyFlowRule(FlowRule... rules) {
        for (FlowRule rule : rules) {
            var apply =
                    Lab.OPENFLOW
                            .instructions()
                            .applyActions(FlowTranslation.actions(rule.treatment()));
            send(rule, Lab.OPENFLOW.buildFlowAdd().setInstructions(List.of(apply)));
        }
    }

    @Override
    public void removeFlowRule(FlowRule... rules) {
        for (FlowRule rule : rules) {
            send(rule, Lab.OPENFLOW.buildFlowDeleteStrict());
        }
    }

    private void send(FlowRule rule, OFFlowMod.Builder mod) {
        OpenFlowSwitch sw = controller.getSwitch(Dpid.dpid(rule.deviceId().uri()));
        if (sw != null) {
            sw.sendMsg(
                    mod.setCookie(U64.of(rule.id().value()))
                            .setPriority(rule.priority())
                            .setBufferId(OFBufferId.NO_BUFFER)
                            .setMatch(FlowTranslation.match(rule.selector()))
                            .build());
        }
    }

    @Override
    public void executeBatch(FlowRuleBatchOperation batch) {
        Set<FlowRule> failed = new HashSet<>();
        for (FlowRuleBatchEntry entry : batch.getOperations()) {
            try {
                if (entry.operator() == FlowRuleBatchEntry.FlowRuleOperation.REMOVE) {
                    removeFlowRule(entry.target());
                } else {
                    applyFlowRule(entry.target());
                }
            } catch (IllegalArgumentException e) {
                log.warn("{}", e.getMessage());
                failed.add(entry.target());
            }
        }
        flows.batchOperationCompleted(
                batch.id(),
                new CompletedBatchOperation(failed.isEmpty(), failed, batch.deviceId()));
    }

    @Override
    public void handleMessage(Dpid dpid, OFMessage message) {
        if (message instanceof OFFlowStatsReply) {
            audit(dpid, ((OFFlowStatsReply) message).getEntries());
        } else if (message instanceof OFGroupDescStatsReply) {
            for (OFGroupDescStatsEntry group : ((OFGroupDescStatsReply) message).getEntries()) {
                log.warn("Deleting unknown {} from {}", group, dpid);
                controller.write(
                        dpid,
                        Lab.OPENFLOW
                                .buildGroupDelete()
                                .setGroupType(group.getGroupType())
                                .setGroup(group.getGroup())
                                .build());
            }
        }
    }

    private void audit(Dpid dpid, List<OFFlowStatsEntry> entries) {
        Map<Long, FlowEntry> known = new HashMap<>();
        store.getFlowEntries(Lab.device(dpid)).forEach(rule -> known.put(rule.id().value(), rule));

        List<FlowEntry> present = new ArrayList<>();
        for (OFFlowStatsEntry entry : entries) {
            FlowEntry rule = known.get(entry.getCookie().getValue());
            if (rule != null) {
                present.add(
                        new DefaultFlowEntry(
                                rule,
                                FlowEntry.FlowEntryState.ADDED,
                                entry.getDurationSec(),
                                entry.getPacketCount().getValue(),
                                entry.getByteCount().getValue()));
            } else {
                log.warn("Deleting unknown {} from {}", entry, dpid);
                controller.write(
                        dpid,
                        Lab.OPENFLOW
                                .buildFlowDeleteStrict()
                                .setTableId(entry.getTableId())
                                .setPriority(entry.getPriority())
                                .setMatch(entry.getMatch())
                                .build());
            }
        }
        flows.pushFlowMetrics(Lab.device(dpid), present);
    }
}
