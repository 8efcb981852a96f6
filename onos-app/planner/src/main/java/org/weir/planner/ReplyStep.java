package org.weir.planner;

import java.util.Map;
import org.weir.api.Processor;
import org.weir.language.plan.Source;

/** The source of what the processors of one stop send back. */
final class ReplyStep extends SourceStep {
    final Map<String, Processor> replicas;

    /** The operator whose rows set out on this course, or 0 if none do any more. */
    final long head;

    ReplyStep(Source source, String stop, Map<String, Processor> replicas, long head) {
        super("source", "from " + stop, source, Definitions.source(source));
        this.replicas = replicas;
        this.head = head;
    }

    @Override
    String role() {
        return "reply";
    }
}
