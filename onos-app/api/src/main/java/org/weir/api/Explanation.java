package org.weir.api;

import java.util.Collection;
import java.util.List;

/** Where a pipeline runs or would run, and the traffic that this takes. */
public final class Explanation {
    public static final class Operator {
        public final String id;
        public final String kind;
        public final String name;
        public final List<String> inputs;

        public Operator(String id, String kind, String name, List<String> inputs) {
            this.id = id;
            this.kind = kind;
            this.name = name;
            this.inputs = List.copyOf(inputs);
        }
    }

    public static final class Stage {
        /** "ingress", "egress", or the statement that it is built around. */
        public final String name;

        /** For the ingress, the switches that have producers. Empty if it has no place. */
        public final List<String> devices;

        public final List<Operator> operators;
        public final Demand demand;

        public Stage(String name, List<String> devices, List<Operator> operators, Demand demand) {
            this.name = name;
            this.devices = List.copyOf(devices);
            this.operators = List.copyOf(operators);
            this.demand = demand;
        }
    }

    /** Rows on their way from a stage to others, or to a receiver. */
    public static final class Path {
        public final String from;
        public final String to;

        /** Each is two devices. They form a tree where the rows go to several switches. */
        public final List<List<String>> links;

        public final long bytesPerSecond;

        public Path(String from, String to, List<List<String>> links, long bytesPerSecond) {
            this.from = from;
            this.to = to;
            this.links = List.copyOf(links);
            this.bytesPerSecond = bytesPerSecond;
        }
    }

    /** One stage of a chain of processors. */
    public static final class Visit {
        public final String statement;
        public final String name;
        public final String function;

        /** Whether it gets a copy, while the rows go on. */
        public final boolean parallel;

        /** The processors that get its rows. */
        public final List<String> replicas;

        /** The one that would take over from a single replica, or empty. */
        public final String standby;

        public Visit(
                String statement,
                String name,
                String function,
                boolean parallel,
                Collection<String> replicas,
                String standby) {
            this.statement = statement;
            this.name = name;
            this.function = function;
            this.parallel = parallel;
            this.replicas = List.copyOf(replicas);
            this.standby = standby;
        }
    }

    /** In bytes a second times link cost, where a link to a host costs 1. */
    public static final class Traffic {
        public final long weir;

        /** If every event went to a broker in the place of the first receiver. */
        public final long broker;

        /** False while the rates are estimates. */
        public final boolean measured;

        public Traffic(long weir, long broker, boolean measured) {
            this.weir = weir;
            this.broker = broker;
            this.measured = measured;
        }
    }

    public final String name;
    public final List<Stage> stages;

    /** In the order that Weir has derived for each statement. */
    public final List<Visit> chain;

    public final List<Path> paths;
    public final Traffic traffic;

    /** The names of its sources, streams and statements, any of which can be sampled. */
    public final List<String> streams;

    /** Why it has to wait, or is over a limit. Empty if all is well. */
    public final String trouble;

    public Explanation(
            String name,
            List<Stage> stages,
            List<Visit> chain,
            List<Path> paths,
            Traffic traffic,
            Collection<String> streams,
            String trouble) {
        this.name = name;
        this.stages = List.copyOf(stages);
        this.chain = List.copyOf(chain);
        this.paths = List.copyOf(paths);
        this.traffic = traffic;
        this.streams = List.copyOf(streams);
        this.trouble = trouble;
    }
}
