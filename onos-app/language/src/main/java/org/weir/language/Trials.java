package org.weir.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.weir.api.Endpoint;
import org.weir.api.Text;
import org.weir.api.Trial;
import org.weir.api.WeirException;
import org.weir.api.WeirService;
import org.weir.language.grammar.EplParser.ArgumentContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.grammar.EplParser.PipelineContext;
import org.weir.language.grammar.EplParser.StatementContext;
import org.weir.language.plan.Pipeline;
import org.weir.language.plan.Query;
import org.weir.language.plan.Select;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;

/** Rewrites a pipeline's annotations, so that it reads a file's events and touches nothing else. */
public final class Trials {

    private final Endpoint source;
    private final boolean keepFormats;
    private final StringBuilder epl = new StringBuilder();
    private final Map<String, Map<String, String>> schemas = new LinkedHashMap<>();
    private final Map<String, Integer> ports = new LinkedHashMap<>();

    private Trials(Endpoint source, boolean keepFormats) {
        this.source = source;
        this.keepFormats = keepFormats;
    }

    public static Trial prepare(String text, Map<String, Stream> published, Trial.Setup setup) {
        Text.checkSize(text.getBytes(UTF_8).length, WeirService.MAX_EPL_BYTES);
        PipelineContext tree = Syntax.parse(text);
        List<StatementContext> statements = tree.statement();

        // The pipeline may be deployed already, and must not clash with its own public streams.
        Map<String, Stream> others = new HashMap<>(published);
        for (StatementContext statement : statements) {
            NameContext name =
                    statement.schema() != null
                            ? statement.schema().name()
                            : statement.query().target;
            if (name != null) {
                others.remove(Names.declared(name));
            }
        }
        Pipeline pipeline = EplCompiler.compile("", text, tree, others, true);
        Map<String, Stream> streams = Maps.uniqueIndex(pipeline.streams, each -> each.name);
        StatementContext last =
                Lists.reverse(statements).stream()
                        .filter(each -> each.query() != null)
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        Errors.at(
                                                tree.getStop(),
                                                "there is no select statement to try"));

        Trials trial = new Trials(endpoint(setup.source), setup.keepFormats);
        for (StatementContext statement : statements) {
            if (statement.schema() != null) {
                trial.addSchema(
                        statement,
                        requireNonNull(streams.get(Names.declared(statement.schema().name()))));
            } else if (statement.equals(last) || statement.query().target != null) {
                trial.epl.append(
                        statement.equals(last)
                                ? String.format(
                                        "@Sink(address = '%s', format = 'json', mtu = %d)\n",
                                        endpoint(setup.sink), setup.mtu)
                                : "");
                ListMultimap<String, Annotation> annotations = Annotation.readAll(statement);
                Iterables.concat(annotations.get("State"), annotations.get("Process"))
                        .forEach(each -> trial.epl.append(Syntax.text(each.node)).append('\n'));
                trial.epl.append(Syntax.text(statement.query())).append(";\n");
            }
        }
        if (trial.schemas.isEmpty()) {
            throw Errors.at(
                    tree, "the pipeline declares no schema that the events could be sent to");
        }
        Map<String, List<String>> needed =
                Maps.toMap(
                        trial.schemas.keySet(),
                        name -> neededFields(pipeline, requireNonNull(streams.get(name))));
        return new Trial(trial.epl.toString(), trial.schemas, needed, trial.ports);
    }

    private static Endpoint endpoint(String text) {
        return Endpoint.parse(text)
                .orElseThrow(
                        () ->
                                WeirException.invalid(
                                        Errors.quote(text) + " is not an IP address and a port"));
    }

    private static List<String> neededFields(Pipeline pipeline, Stream stream) {
        BitSet used = new BitSet();
        for (Query query : pipeline.queries) {
            for (Select reader : query.select.readers()) {
                if (stream.equals(reader.stream)) {
                    Iterables.concat(reader.conditions, reader.columns)
                            .forEach(each -> each.collectFields(used));
                }
            }
        }
        return used.stream().mapToObj(index -> stream.fields.get(index).name).collect(toList());
    }

    private void addSchema(StatementContext statement, Stream stream) {
        if (stream.writers == 0) {
            Map<String, String> types = new LinkedHashMap<>();
            stream.fields.forEach(field -> types.put(field.name, field.type.toString()));
            schemas.put(stream.name, types);
            if (!keepFormats) {
                epl.append(
                        String.format(
                                "@Source(address = '%s', virtual = true, format = 'json', typeField = '%s', typeValue = '%s')\n",
                                source,
                                Trial.SCHEMA_KEY,
                                stream.name.replaceAll("['\\\\]", "\\\\$0")));
            } else if (stream.source == null) {
                throw Errors.at(
                        statement.schema(),
                        "packets can only be read with a @Source that gives their format");
            } else if (stream.source.inlet.address.isEmpty()) {
                throw Errors.at(
                        statement.schema(),
                        "a stream of packet headers is tried on a table of its fields, not on a capture");
            } else {
                keepAnnotations(statement, stream.source);
            }
        }
        // A classic schema may have left its fields out.
        String fields =
                stream.fields.stream()
                        .map(each -> "`" + each.name + "` " + each.type)
                        .collect(joining(", "));
        epl.append(
                String.format(
                        "create schema %s(%s);\n", statement.schema().name().getText(), fields));
    }

    private void keepAnnotations(StatementContext statement, Source original) {
        ports.putIfAbsent(original.inlet.toString(), source.port + ports.size());
        Endpoint address =
                new Endpoint(source.address, requireNonNull(ports.get(original.inlet.toString())));
        ListMultimap<String, Annotation> annotations = Annotation.readAll(statement);
        epl.append(String.format("@Source(address = '%s', virtual = true", address));
        for (ArgumentContext argument : annotations.get("Source").get(0).node.argument()) {
            if (!argument.word().getText().matches("(?i)address|virtual|mirror")) {
                epl.append(", ").append(Syntax.text(argument));
            }
        }
        epl.append(")\n");
        annotations.get("Field").forEach(each -> epl.append(Syntax.text(each.node)).append('\n'));
    }
}
