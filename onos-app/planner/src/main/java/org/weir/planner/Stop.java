package org.weir.planner;

import java.util.Locale;
import java.util.Optional;
import org.weir.api.Facilities;
import org.weir.api.Processor;
import org.weir.language.plan.Format;
import org.weir.language.plan.Visit;

/** A stage of a chain, with what the registered processors say of its function. Immutable. */
final class Stop {
    final String slice;
    final Visit visit;

    /** Whether rows go on without waiting for it. */
    final boolean onlyReads;

    final Format format;
    final boolean isIpv6;

    /** Without any processor, it is taken to be of the usual kind. */
    Stop(String slice, Visit visit, Facilities facilities) {
        Optional<Processor> any =
                facilities.replicas(slice, visit.function).values().stream().findAny();
        this.slice = slice;
        this.visit = visit;
        this.onlyReads = any.filter(each -> each.access == Processor.Access.READS).isPresent();
        this.format =
                any.map(each -> Format.valueOf(each.format.toUpperCase(Locale.ROOT)))
                        .orElse(Format.JSON);
        this.isIpv6 = any.filter(each -> each.address.isIpv6()).isPresent();
    }

    /** Is the same for two that do the same to a row. */
    @Override
    public String toString() {
        return Sexp.list(
                "stop",
                Sexp.quote(visit.name),
                Sexp.quote(visit.function),
                Sexp.expressions("key", visit.key),
                format.toString(),
                Sexp.clause("optional", visit.isOptional),
                Sexp.clause("reads", onlyReads),
                Sexp.clause("ipv6", isIpv6));
    }
}
