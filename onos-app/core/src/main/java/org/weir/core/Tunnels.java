package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.onlab.packet.Ethernet;
import org.onlab.packet.MacAddress;
import org.weir.api.Facilities;
import org.weir.api.Facility;
import org.weir.api.Json;
import org.weir.api.SwitchNames;
import org.weir.api.SwitchPort;
import org.weir.api.Tunnel;
import org.weir.api.WeirException;
import org.weir.planner.Catalog;
import org.weir.planner.Labels;
import org.weir.planner.Network;
import org.weir.planner.Situation;
import org.weir.planner.flow.Actions;

/** Opens tunnels before rows take them, and closes them after. */
final class Tunnels {
    /** For the switches to find each other's MAC, and for the last rows to get through. */
    private static final long SETTLING_MILLIS = 100;

    private final Deployer deployer;
    private final Rounds rounds;
    private final Survey survey;
    private final Southbound southbound;

    Tunnels(Deployer deployer, Rounds rounds, Survey survey, Southbound southbound) {
        this.deployer = deployer;
        this.rounds = rounds;
        this.survey = survey;
        this.southbound = southbound;
    }

    /** A switch drops the packet that makes it look for a neighbor, so that must be no event. */
    void keepOpen() {
        Ethernet frame = new Ethernet();
        frame.setSourceMACAddress(MacAddress.valueOf(Labels.MAC))
                .setDestinationMACAddress(MacAddress.valueOf(Labels.NOWHERE))
                .setEtherType((short) Southbound.ETHER_TYPE)
                .setPad(true);
        for (Network.Link link : deployer.plan().situation.network.links) {
            link.tunnel
                    .filter(unused -> link.state == Network.Link.State.LIVE)
                    .ifPresent(end -> southbound.emit(link.from, end.send(new Actions()), frame));
        }
    }

    /** Refuses a new tunnel at a switch that is known not to suit it. */
    void check(Facilities wanted) {
        Situation situation = deployer.plan().situation;
        for (Tunnel tunnel : lacking(wanted, deployer.plan().graph.catalog.facilities)) {
            for (SwitchPort port : List.of(tunnel.from, tunnel.to)) {
                if (situation.network.carriers.contains(port.dpid)) {
                    throw WeirException.conflict(
                            "a tunnel needs patched switches, which "
                                    + SwitchNames.of(port.dpid)
                                    + " is not");
                } else if (situation.connected.contains(port.dpid) && survey.lacks(port)) {
                    throw WeirException.conflict("there is no port " + port);
                }
            }
        }
    }

    private static List<Tunnel> lacking(Facilities these, Facilities in) {
        Set<String> known = in.tunnels.values().stream().map(Json::write).collect(toSet());
        return these.tunnels.values().stream()
                .filter(each -> !known.contains(Json.write(each)))
                .collect(toList());
    }

    /**
     * Returns whether anything differs. The new tunnels first exist as a last resort, and then the
     * old ones do.
     */
    boolean lead(Facilities wanted) {
        Catalog catalog = deployer.plan().graph.catalog;
        Facilities present = catalog.facilities;
        List<Tunnel> coming = lacking(wanted, present);
        List<Tunnel> going = lacking(present, wanted);
        if (coming.isEmpty() && going.isEmpty()) {
            return false;
        }
        deploy(catalog, present.tunnels.values(), coming);
        deploy(catalog, wanted.tunnels.values(), going);
        return true;
    }

    private void deploy(Catalog catalog, Collection<Tunnel> preferred, List<Tunnel> spare) {
        ObjectNode json = (ObjectNode) Json.tree(catalog.facilities);
        ObjectNode all = json.putObject(Facility.TUNNEL.plural());
        preferred.forEach(each -> all.set(Integer.toString(all.size()), Json.tree(each)));
        spare.forEach(
                each ->
                        all.set(
                                Integer.toString(all.size()),
                                ((ObjectNode) Json.tree(each)).put("cost", Tunnel.MOST_COST)));
        rounds.carryOut(
                rounds.propose(
                        catalog.wiredAs(new Facilities(json)), deployer.plan().rules, Set.of()),
                "a tunnel changed");
        keepOpen();
        Uninterruptibles.sleepUninterruptibly(SETTLING_MILLIS, MILLISECONDS);
    }
}
