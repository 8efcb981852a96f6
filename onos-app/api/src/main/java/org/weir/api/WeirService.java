package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * Everything that can be done with Weir. REST, RESTCONF, the Karaf shell and the GUI are views of
 * this service. Each method reports a failure as a {@link WeirException}, and then has changed
 * nothing. Only after UNAVAILABLE may a change have been made, and then as a whole.
 */
public interface WeirService {
    int MAX_EPL_BYTES = 2 << 20;

    /** Creates or replaces a pipeline, and returns when the connected switches run it. */
    PipelineStatus apply(String name, String epl, Precondition expected);

    /** Refuses as {@link #apply} would, and otherwise explains. Deploys nothing. */
    Explanation dryRun(String name, String epl, Precondition expected);

    void remove(String name, Precondition expected);

    Configuration configuration();

    /** Makes any number of changes as one. No other change comes between reading and writing. */
    Configuration configure(UnaryOperator<Configuration> edit, Precondition expected);

    /** A limit of 0 is none. */
    default void setCapacity(String device, Demand capacity) {
        configure(now -> now.withCapacity(device, capacity), Precondition.NONE);
    }

    /** Adds or replaces a processor, a slice or a tunnel, given as in a configuration. */
    default FacilityStatus setFacility(Facility kind, String name, JsonNode settings) {
        configure(
                now -> now.withFacilities(now.facilities.with(kind, name, settings)),
                Precondition.NONE);
        return facility(kind, name);
    }

    default void removeFacility(Facility kind, String name) {
        configure(
                now -> now.withFacilities(now.facilities.with(kind, name, null)),
                Precondition.NONE);
    }

    List<FacilityStatus> facilities(Facility kind);

    default FacilityStatus facility(Facility kind, String name) {
        return facilities(kind).stream()
                .filter(each -> each.name.equals(name))
                .findAny()
                .orElseThrow(() -> Facilities.missing(kind, name));
    }

    /** Returns those that are in force. */
    List<FlowAction> actions();

    /**
     * Removes all that is configured, with its state, and cleans the switches. Returns those that
     * are not connected, which are cleaned if they connect while Weir runs.
     */
    List<String> purge();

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

    /** The first call in some seconds takes most of a second. */
    Throughput rates();

    /** Touches no live state and no counter, and sends nothing. */
    Trace trace(String name, Trace.Input input);

    /**
     * Returns the samples of a stream whose numbers are higher than one. Sampling starts with the
     * first call, and goes on while calls come. An empty stream is the last statement.
     */
    List<Sample> tail(String name, String stream, long after);

    /** Returns the notices after a number, the oldest first. Waits so long for a first one. */
    List<Notice> notices(long after, Duration patience);

    /** Rewrites a pipeline so that it can be tried on a file. Deploys nothing. */
    Trial prepareTrial(String epl, Trial.Setup setup);

    /** Changes the rules of one switch, as a flow entry in Ryu's JSON says. */
    void changeRules(RuleCommand command, String flowEntry);

    List<RuleStatus> rules(long dpid);
}
