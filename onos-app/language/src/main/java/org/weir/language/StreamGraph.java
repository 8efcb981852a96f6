package org.weir.language;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;
import org.antlr.v4.runtime.ParserRuleContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.plan.Field;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;

/** The streams of a pipeline while it is compiled. Only its end shows who writes to each. */
final class StreamGraph {
    /** A stream whose writers are not all known yet. */
    static final class Draft {
        final String name;
        final List<Field> fields;
        private final ParserRuleContext declaration;
        private final @Nullable Source source;
        private final List<Draft> inputs = new ArrayList<>();
        private int writers;
        private boolean isPublic;
        private boolean isImported;
        private boolean onlyWildcards = true;
        private boolean resolving;
        private @Nullable Stream resolved;

        private Draft(
                ParserRuleContext declaration,
                String name,
                List<Field> fields,
                @Nullable Source source) {
            this.declaration = declaration;
            this.name = name;
            this.fields = fields;
            this.source = source;
        }

        void publish() {
            isPublic = true;
        }

        boolean isFed() {
            return source != null || !inputs.isEmpty() || isImported;
        }
    }

    private final String pipeline;
    private final Map<String, Stream> published;
    private final Map<String, Draft> own = new LinkedHashMap<>();
    private final Map<String, Stream> imports = new LinkedHashMap<>();

    StreamGraph(String pipeline, Map<String, Stream> published) {
        this.pipeline = pipeline;
        this.published = published;
    }

    Draft declare(NameContext node, List<Field> fields, @Nullable Source source) {
        String name = Names.declared(node);
        if (own.containsKey(name) || imports.containsKey(name)) {
            throw Errors.at(node, "there already is a stream " + Errors.quote(name));
        }
        Draft draft = new Draft(node, name, fields, source);
        own.put(name, draft);
        return draft;
    }

    Optional<Draft> findOwn(NameContext node) {
        return Optional.ofNullable(own.get(Names.declared(node)));
    }

    Draft find(NameContext node) {
        String name = Names.declared(node);
        Stream foreign = published.get(name);
        if (own.containsKey(name)) {
            return own.get(name);
        } else if (foreign == null) {
            throw Errors.at(
                    node,
                    "no stream "
                            + Errors.quote(name)
                            + " is declared above, or public in another pipeline"
                            + Names.suggestion(name, Sets.union(own.keySet(), published.keySet())));
        }
        imports.put(name, foreign);
        Draft draft = new Draft(node, name, foreign.fields, null);
        draft.resolved = foreign;
        draft.isImported = true;
        return draft;
    }

    void connect(NameContext where, List<Draft> inputs, Draft target, boolean wildcard) {
        if (target.source != null) {
            throw Errors.at(
                    where,
                    Errors.quote(target.name)
                            + " has a source, so no statement can insert into it");
        }
        target.inputs.addAll(inputs);
        target.writers++;
        target.onlyWildcards &= wildcard;
    }

    Stream resolve(Draft draft) {
        return resolve(draft, 0);
    }

    private Stream resolve(Draft draft, int distance) {
        if (draft.resolved == null) {
            if (draft.resolving) {
                throw Errors.at(draft.declaration, Errors.quote(draft.name) + " feeds itself");
            }
            checkChain(draft, distance);
            draft.resolving = true;
            List<Stream> inputs =
                    draft.inputs.stream()
                            .map(each -> resolve(each, distance + 1))
                            .collect(toList());
            boolean verbatim =
                    draft.onlyWildcards && inputs.stream().allMatch(each -> each.verbatim);
            draft.resolved =
                    new Stream(
                            pipeline,
                            draft.name,
                            draft.fields,
                            draft.isPublic,
                            draft.source,
                            draft.writers,
                            inputs,
                            verbatim);
            checkChain(draft, draft.resolved.depth);
        }
        return requireNonNull(draft.resolved);
    }

    private static void checkChain(Draft draft, int length) {
        if (length > Limits.CHAIN) {
            throw Errors.at(
                    draft.declaration,
                    "at most " + Limits.CHAIN + " statements can be chained by 'insert into'");
        }
    }

    List<Stream> streams() {
        for (Draft draft : own.values()) {
            Stream other = published.get(draft.name);
            if (draft.isPublic && other != null) {
                throw Errors.at(
                        draft.declaration,
                        "the pipeline "
                                + Errors.quote(other.pipeline)
                                + " already has a public stream of this name");
            }
        }
        return own.values().stream().map(this::resolve).collect(toList());
    }

    /** Refuses a stream that is used, but that no event can ever reach. */
    void checkFed(Draft draft) {
        if (!draft.isFed()) {
            throw Errors.at(
                    draft.declaration,
                    "no events can reach "
                            + Errors.quote(draft.name)
                            + ": give it a @Source, or insert into it");
        }
    }

    Collection<Stream> imports() {
        return imports.values();
    }
}
