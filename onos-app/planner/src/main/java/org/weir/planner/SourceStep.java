package org.weir.planner;

import com.google.common.collect.Lists;
import java.util.BitSet;
import java.util.List;
import org.weir.language.plan.Source;
import org.weir.language.plan.Type;

/** Splits the datagrams for one address into records, or reads one schema from those. */
class SourceStep extends Step {
    private static final double USUAL_RATE = 1000;

    final Source source;
    private final String clauses;

    SourceStep(String kind, String name, Source source, String clauses) {
        super(kind, name);
        this.source = source;
        this.clauses = clauses;
    }

    static SourceStep splitter(Source source) {
        return new SourceStep(
                "source", source.inlet.toString(), source, Definitions.source(source));
    }

    static SourceStep decoder(String name, Source source, BitSet used) {
        return new SourceStep("decode", name, source, Definitions.decode(source, used));
    }

    @Override
    String clauses() {
        return clauses;
    }

    @Override
    List<Type> types() {
        return Lists.transform(source.bindings, each -> each.type);
    }

    @Override
    double rate(double inputRate) {
        return source.rate.map(Double::valueOf).orElse(inputRate > 0 ? inputRate : USUAL_RATE);
    }
}
