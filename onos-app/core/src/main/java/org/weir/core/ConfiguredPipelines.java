package org.weir.core;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.weir.api.Notice;
import org.weir.api.Precondition;
import org.weir.api.WeirException;
import org.weir.api.WeirService;
import org.weir.planner.Catalog;

/**
 * Follows the pipelines in ONOS's network configuration. Only a change there is acted on, so what
 * was done to such a pipeline in another way stays until then.
 */
final class ConfiguredPipelines {
    private final WeirService weir;
    private final Store store;
    private final Notices notices;
    private final AtomicReference<Map<String, String>> pending = new AtomicReference<>();

    /** The version of each text that has been taken over. */
    private volatile Map<String, String> taken;

    private String lastRefusal = "";

    ConfiguredPipelines(WeirService weir, Store store, Notices notices) {
        this.weir = weir;
        this.store = store;
        this.notices = notices;
        this.taken = store.configuredVersions();
    }

    /** Returns the pipelines that there would be with these in the network configuration. */
    Map<String, String> merge(Map<String, String> present, Map<String, String> configured) {
        Map<String, String> merged = new HashMap<>(present);
        merged.entrySet()
                .removeIf(
                        each ->
                                !configured.containsKey(each.getKey())
                                        && isTaken(each.getKey(), each.getValue()));
        merged.putAll(
                Maps.filterEntries(configured, each -> !isTaken(each.getKey(), each.getValue())));
        return merged;
    }

    private boolean isTaken(String name, String epl) {
        return taken.containsKey(name) && Precondition.versionOf(epl).equals(taken.get(name));
    }

    void note(Map<String, String> configured) {
        pending.set(configured);
    }

    /** What the network cannot take yet is tried again at the next call. */
    void catchUp() {
        Map<String, String> configured = pending.get();
        if (configured == null) {
            return;
        }
        Map<String, String> versions =
                Map.copyOf(Maps.transformValues(configured, Precondition::versionOf));
        try {
            weir.configure(
                    now -> now.withPipelines(merge(now.pipelines, configured)), Precondition.NONE);
            store.saveConfiguredVersions(versions);
            taken = versions;
            pending.compareAndSet(configured, null);
            lastRefusal = "";
        } catch (WeirException e) {
            String refusal = "the network configuration is not applied: " + e.getMessage();
            if (!refusal.equals(lastRefusal)) {
                notices.add(
                        Notice.Kind.FAILED,
                        List.copyOf(Catalog.differing(taken, versions)),
                        refusal,
                        null);
            }
            lastRefusal = refusal;
        }
    }
}
