package org.weir.planner;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Receiver;

/** How one switch gets to the hosts that its encoders send to. */
final class Reach {
    final Settings settings;
    final Layout layout;

    private final Set<NextHop> unreachable;

    /** Only of those that lie beyond a tunnel. */
    private final Map<NextHop, Integer> mtus;

    Reach(Settings settings, Layout layout, Set<NextHop> unreachable, Map<NextHop, Integer> mtus) {
        this.settings = settings;
        this.layout = layout;
        this.unreachable = unreachable;
        this.mtus = mtus;
    }

    List<Receiver> cutOff(List<Receiver> receivers) {
        return unreachable.isEmpty()
                ? List.of()
                : receivers.stream()
                        .filter(each -> unreachable.contains(each.nextHop))
                        .collect(toList());
    }

    int mtu(List<Receiver> receivers, int wanted) {
        return mtus.isEmpty()
                ? wanted
                : receivers.stream()
                        .mapToInt(each -> mtus.getOrDefault(each.nextHop, wanted))
                        .reduce(wanted, Math::min);
    }
}
