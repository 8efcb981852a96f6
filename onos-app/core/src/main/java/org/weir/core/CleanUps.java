package org.weir.core;

import java.util.ArrayDeque;
import java.util.Deque;
import org.onosproject.event.Event;
import org.onosproject.event.EventListener;
import org.onosproject.event.ListenerService;

/** What has to be undone in the end, the latest first. */
final class CleanUps implements AutoCloseable {
    private final Deque<Runnable> steps = new ArrayDeque<>();

    void add(Runnable step) {
        steps.push(step);
    }

    <E extends Event<?, ?>, L extends EventListener<E>> void listen(
            ListenerService<E, L> service, L listener) {
        service.addListener(listener);
        add(() -> service.removeListener(listener));
    }

    @Override
    public void close() {
        while (!steps.isEmpty()) {
            steps.pop().run();
        }
    }
}
