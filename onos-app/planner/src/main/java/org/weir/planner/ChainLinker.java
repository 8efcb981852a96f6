package org.weir.planner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.weir.api.Endpoint;
import org.weir.api.Processor;
import org.weir.language.plan.Source;

/**
 * Leads one statement's rows through its processors. Each place in a course has a port of its own
 * for the replies, which tells what is left to do. So no row carries a header, and a processor can
 * serve any number of places.
 */
final class ChainLinker {
    private static final long JUNCTION = -3;

    private final Catalog catalog;
    private final Courses courses;
    private final Numbers numbers;
    private final Consumer<Node> adder;
    private final long head;
    private final String label;

    /** The operators whose rows have passed all stops. */
    private final List<Long> ends = new ArrayList<>();

    private final Set<Long> opened = new HashSet<>();

    /** The head makes the statement's rows. */
    ChainLinker(
            Catalog catalog,
            Courses courses,
            Numbers numbers,
            Consumer<Node> adder,
            long head,
            String label) {
        this.catalog = catalog;
        this.courses = courses;
        this.numbers = numbers;
        this.adder = adder;
        this.head = head;
        this.label = label;
    }

    /** Returns the id of the operator that gives the rows in the end. */
    long link(long statement, List<Course> others) {
        Course current = courses.current.get(statement);
        if (current == null) {
            ends.add(head);
        } else {
            openReplies(current, true);
            lead(head, current, 0);
        }
        others.forEach(course -> openReplies(course, false));
        long id = Operator.idOf(statement, JUNCTION);
        adder.accept(
                new Node(
                        id,
                        new Junction(
                                label,
                                (current == null ? others.get(0) : current).fields,
                                head,
                                ends.isEmpty()),
                        ends.isEmpty() ? List.of(head) : ends));
        return id;
    }

    private Map<String, Processor> answering(Stop stop) {
        return courses.answering(catalog.facilities, stop.slice, stop.visit.function);
    }

    private Endpoint replyAddress(Course course, int index) {
        Stop stop = course.stops.get(index);
        return Replies.address(
                stop.isIpv6,
                stop.onlyReads
                        ? Replies.IGNORED_PORT
                        : Replies.port(numbers.of(course.restFrom(index))));
    }

    /** A stop that is bypassed is open too, for the replies that are still to come. */
    private void openReplies(Course course, boolean isCurrent) {
        for (int i = 0; i < course.stops.size(); i++) {
            Stop stop = course.stops.get(i);
            if (!stop.onlyReads && opened.add(course.restFrom(i))) {
                Source source = Replies.source(stop, replyAddress(course, i), course.fields);
                long decoder = Operator.idOf(course.restFrom(i), 0);
                adder.accept(
                        new Node(
                                Operator.idOf(source.inlet),
                                new ReplyStep(
                                        source,
                                        stop.visit.name,
                                        answering(stop),
                                        isCurrent ? head : 0),
                                List.of()));
                BitSet all = new BitSet();
                all.set(0, course.fields.size());
                adder.accept(
                        new Node(
                                decoder,
                                SourceStep.decoder("from " + stop.visit.name, source, all),
                                List.of(Operator.idOf(source.inlet))));
                lead(decoder, course, i + 1);
            }
        }
    }

    /** Takes an operator's rows as far as the next stop that they have to wait for. */
    private void lead(long from, Course course, int first) {
        for (int i = first; i < course.stops.size(); i++) {
            Stop stop = course.stops.get(i);
            Map<String, Processor> replicas = answering(stop);
            if (!replicas.isEmpty() || !stop.visit.isOptional) {
                Dispatch step = new Dispatch(course, stop, replicas, replyAddress(course, i));
                adder.accept(
                        new Node(Operator.idOf(from, course.restFrom(i)), step, List.of(from)));
                if (!stop.onlyReads || replicas.isEmpty()) {
                    return;
                }
            }
        }
        ends.add(from);
    }
}
