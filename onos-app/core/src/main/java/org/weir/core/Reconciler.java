package org.weir.core;

import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.planner.Plan;

/** Keeps the switches running what is stored. One change or round happens at a time. */
final class Reconciler {
    private final Fleet fleet;
    private final Deployer deployer;
    private final Rounds rounds;

    Reconciler(Fleet fleet, Deployer deployer, Rounds rounds) {
        this.fleet = fleet;
        this.deployer = deployer;
        this.rounds = rounds;
    }

    synchronized void drain(long dpid) {
        fleet.requirePatched(dpid);
        Set<Long> before = deployer.plan().layout.drained;
        Proposal proposal = rounds.proposeDrained(Sets.union(before, Set.of(dpid)));
        Optional<String> fault =
                proposal.stranded(dpid)
                        .or(() -> rounds.carryOut(proposal, SwitchNames.of(dpid) + " was drained"));
        if (fault.isPresent()) {
            rounds.carryOut(rounds.proposeDrained(before), "a drain was undone");
            throw WeirException.conflict(
                    SwitchNames.of(dpid) + " cannot be drained: " + fault.get());
        }
    }

    synchronized void undrain(long dpid) {
        Set<Long> before = deployer.plan().layout.drained;
        if (!before.contains(dpid)) {
            fleet.requirePatched(dpid);
        }
        rounds.carryOut(
                rounds.proposeDrained(Sets.difference(before, Set.of(dpid))), "a switch came back");
    }

    /** Ends all drains, and takes off the switches whatever is not planned. */
    synchronized void startAfresh() {
        fleet.distrust();
        rounds.carryOut(rounds.proposeDrained(Set.of()), "Weir was purged");
    }

    /** Runs a round if there is a reason to. An audit also reads each switch again. */
    synchronized void maintain(boolean changed, boolean audit) {
        if (audit) {
            fleet.distrust();
        }
        if (changed || audit || rounds.isDue()) {
            Plan plan = deployer.plan();
            rounds.carryOut(
                    rounds.propose(plan.graph.catalog, plan.rules, Set.of()),
                    "its switch no longer suits it");
        }
    }

    /** Lets work that changes the switches run between two rounds. */
    synchronized void exclusively(Runnable work) {
        work.run();
    }

    synchronized <T> T exclusivelyGet(Supplier<T> work) {
        return work.get();
    }
}
