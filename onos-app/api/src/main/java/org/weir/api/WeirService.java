package org.weir.api;

import java.util.List;
import javax.annotation.Nullable;

/**
 * Everything that can be done with Weir. REST and the Karaf shell are views of this service. Each
 * method reports a failure as a {@link WeirException}, and then has changed nothing.
 */
public interface WeirService {
    int MAX_EPL_BYTES = 2 << 20;

    /** Creates or replaces a pipeline, and returns when the connected switches run it. */
    PipelineStatus apply(String name, String epl);

    void remove(String name);

    List<PipelineStatus> pipelines();

    PipelineStatus pipeline(String name);

    /** Returns the text that was applied. */
    String epl(String name);

    /** Explains a text that is not applied, as if it were, or given null the applied pipeline. */
    Explanation explain(String name, @Nullable String epl);

    NetworkStatus network();

    /** Moves every stage off a switch, and keeps it free of them. Returns when that is done. */
    void drain(String device);

    void undrain(String device);

    /** Returns the latest ones, the newest first. */
    List<Move> moves();

    /** Reads the switches' counters, for one pipeline or, given null, for all. */
    Statistics statistics(@Nullable String name);

    /** Rewrites a pipeline so that it can be tried on a file. Deploys nothing. */
    Trial prepareTrial(String epl, Trial.Setup setup);

    /** Changes the rules of one switch, as a flow entry in Ryu's JSON says. */
    void changeRules(RuleCommand command, String flowEntry);

    List<RuleStatus> rules(long dpid);
}
