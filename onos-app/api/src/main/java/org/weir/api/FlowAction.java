package org.weir.api;

/** What the switches do to a flow for now, since a result has named it. */
public final class FlowAction {
    public final String pipeline;
    public final String statement;

    /** "drop", "limit" or "detour". */
    public final String action;

    /** Such as "src=10.0.0.1 protocol=17". */
    public final String flow;

    /** When it ends, in UTC, unless another result extends it. */
    public final String until;

    public FlowAction(String pipeline, String statement, String action, String flow, String until) {
        this.pipeline = pipeline;
        this.statement = statement;
        this.action = action;
        this.flow = flow;
        this.until = until;
    }
}
