package org.weir.planner;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.ortools.Loader;
import com.google.ortools.linearsolver.MPConstraint;
import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.weir.planner.placement.Assignment;
import org.weir.planner.placement.Solver;
import org.weir.planner.placement.Spread;
import org.weir.planner.placement.Task;
import org.weir.planner.placement.Topology;

/**
 * One seeded case, with the cost of Weir's placement and of the others. Capacity is tight. Costs
 * are worked out here, from distances that the planner has no part in.
 */
final class Contest {
    static final int CASES = 200;

    /** Each is a cost over the optimum. */
    static final class Result {
        final double weir;
        final double atSink;
        final double atSource;

        Result(double weir, double atSink, double atSource) {
            this.weir = weir;
            this.atSink = atSink;
            this.atSource = atSource;
        }
    }

    private final Random random;
    private final int size;
    private final Topology topology;
    private final double[][] distance;
    private final List<Task> tasks = new ArrayList<>();
    private final double[] maxEvents;
    private final double[] maxBytes;

    // For each task, the switch of its pipeline's sink, and of its busiest producer.
    private final List<Integer> sinks = new ArrayList<>();
    private final List<Integer> sources = new ArrayList<>();

    private Contest(long seed) {
        size = 5 + (int) (seed % 16);
        Simulation simulation = new Simulation(seed, size, size / 2, 0);
        random = simulation.random;
        topology = new Topology(simulation.network(Catalog.EMPTY));
        distance = distances(simulation.links);
        for (int pipelines = 2 + random.nextInt(5); pipelines > 0; pipelines--) {
            addPipeline();
        }
        maxEvents = capacities(task -> task.events);
        maxBytes = capacities(task -> task.bytes);
    }

    /** Cases in which nothing fits are passed over. */
    static List<Result> runAll() {
        Loader.loadNativeLibraries();
        return LongStream.iterate(0, seed -> seed + 1)
                .mapToObj(seed -> new Contest(seed).run())
                .flatMap(Optional::stream)
                .limit(CASES)
                .collect(toList());
    }

    private double[][] distances(List<Network.Link> links) {
        double[][] least = new double[size][size];
        for (int i = 0; i < size; i++) {
            Arrays.fill(least[i], Double.POSITIVE_INFINITY);
            least[i][i] = 0;
        }
        for (int round = 0; round < size; round++) {
            for (Network.Link link : links) {
                for (double[] from : least) {
                    from[(int) link.to - 1] =
                            Math.min(
                                    from[(int) link.to - 1], from[(int) link.from - 1] + link.cost);
                }
            }
        }
        return least;
    }

    private void addPipeline() {
        Map<Integer, Double> producers = new TreeMap<>();
        random.ints(1 + random.nextInt(6), 0, size)
                .forEach(at -> producers.put(at, 1 + 9 * random.nextDouble()));
        int sink = random.nextInt(size);
        double rate = 100 + 900 * random.nextDouble();
        Task last = null;
        for (int stages = 1 + random.nextInt(3); stages > 0; stages--) {
            BitSet allowed = new BitSet();
            IntStream.range(0, size).filter(at -> random.nextInt(8) > 0).forEach(allowed::set);
            Task task =
                    new Task(
                            tasks.size(),
                            rate,
                            1 + 99 * random.nextDouble(),
                            allowed,
                            Double.POSITIVE_INFINITY);
            if (last == null) {
                task.addFeed(new Spread(topology, producers, false), rate);
            } else {
                last.addReader(task, rate);
            }
            rate *= 0.05 + 1.2 * random.nextDouble();
            tasks.add(task);
            sinks.add(sink);
            sources.add(
                    Collections.max(producers.entrySet(), Map.Entry.comparingByValue()).getKey());
            last = task;
        }
        last.addOutlet(Set.of(sink), rate);
    }

    /** A switch has room for about one large task, or for twice its share. */
    private double[] capacities(ToDoubleFunction<Task> demand) {
        double usual =
                Math.max(
                        tasks.stream().mapToDouble(demand).max().orElseThrow(),
                        2 * tasks.stream().mapToDouble(demand).sum() / size);
        return random.doubles(size, 0.5 * usual, 1.5 * usual).toArray();
    }

    private double ownCost(Task task, int at) {
        double cost = 0;
        for (Task.Feed feed : task.feeds) {
            for (int i = 0; i < feed.spread.switches.length; i++) {
                cost += feed.rate * feed.spread.shares[i] * distance[feed.spread.switches[i]][at];
            }
        }
        return cost
                + task.outlets.stream()
                        .mapToDouble(
                                outlet ->
                                        outlet.rate
                                                * distance[at][
                                                        Iterables.getOnlyElement(outlet.switches)])
                        .sum();
    }

    private static List<Task.Edge> outgoing(Task task) {
        return task.edges.stream().filter(edge -> edge.from.equals(task)).collect(toList());
    }

    private double cost(List<Integer> switches) {
        return tasks.stream()
                .mapToDouble(
                        task ->
                                ownCost(task, switches.get(task.index))
                                        + outgoing(task).stream()
                                                .mapToDouble(
                                                        edge ->
                                                                edge.rate
                                                                        * distance[
                                                                                switches.get(
                                                                                        task.index)][
                                                                                switches.get(
                                                                                        edge.to
                                                                                                .index)])
                                                .sum())
                .sum();
    }

    private boolean fits(List<Integer> switches) {
        double[] events = maxEvents.clone();
        double[] bytes = maxBytes.clone();
        return tasks.stream()
                .allMatch(
                        task -> {
                            int at = switches.get(task.index);
                            return at != Topology.NONE
                                    && task.allowed.get(at)
                                    && (events[at] -= task.events) > -1e-6
                                    && (bytes[at] -= task.bytes) > -1e-6;
                        });
    }

    /** A placement that fails or is beyond a limit has an infinite cost. */
    private Optional<Result> run() {
        Assignment assignment = new Assignment(topology, tasks, maxEvents, maxBytes);
        new Solver(assignment).placeNew();
        List<Integer> chosen = Lists.transform(tasks, assignment::switchOf);
        return optimum()
                .filter(least -> least > 0)
                .map(
                        least ->
                                new Result(
                                        fits(chosen)
                                                ? cost(chosen) / least
                                                : Double.POSITIVE_INFINITY,
                                        cost(sinks) / least,
                                        cost(sources) / least));
    }

    private Optional<Double> optimum() {
        MPSolver solver = MPSolver.createSolver("SCIP");
        MPVariable[][] placed = new MPVariable[tasks.size()][];
        for (Task task : tasks) {
            placed[task.index] = solver.makeBoolVarArray(size);
            MPConstraint once = solver.makeConstraint(1, 1);
            for (int at = 0; at < size; at++) {
                placed[task.index][at].setUb(task.allowed.get(at) ? 1 : 0);
                once.setCoefficient(placed[task.index][at], 1);
                solver.objective().setCoefficient(placed[task.index][at], ownCost(task, at));
            }
        }
        for (int at = 0; at < size; at++) {
            MPConstraint events = solver.makeConstraint(0, maxEvents[at]);
            MPConstraint bytes = solver.makeConstraint(0, maxBytes[at]);
            for (Task task : tasks) {
                events.setCoefficient(placed[task.index][at], task.events);
                bytes.setCoefficient(placed[task.index][at], task.bytes);
            }
        }
        tasks.forEach(
                task ->
                        outgoing(task)
                                .forEach(
                                        edge ->
                                                addEdge(
                                                        solver,
                                                        edge,
                                                        placed[task.index],
                                                        placed[edge.to.index])));
        solver.objective().setMinimization();
        Optional<Double> least =
                Optional.of(solver.solve())
                        .filter(MPSolver.ResultStatus.OPTIMAL::equals)
                        .map(status -> solver.objective().value());
        solver.delete();
        return least;
    }

    /** There is a variable for each pair of switches, whose rows and columns add up to the ends. */
    private void addEdge(MPSolver solver, Task.Edge edge, MPVariable[] from, MPVariable[] to) {
        MPConstraint[] columns = new MPConstraint[size];
        for (int b = 0; b < size; b++) {
            columns[b] = solver.makeConstraint(0, 0);
            columns[b].setCoefficient(to[b], -1);
        }
        for (int a = 0; a < size; a++) {
            MPConstraint row = solver.makeConstraint(0, 0);
            row.setCoefficient(from[a], -1);
            for (int b = 0; b < size; b++) {
                MPVariable pair = solver.makeNumVar(0, 1, "");
                row.setCoefficient(pair, 1);
                columns[b].setCoefficient(pair, 1);
                solver.objective().setCoefficient(pair, edge.rate * distance[a][b]);
            }
        }
    }
}
