package org.weir.core;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import javax.annotation.Nullable;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.config.NetworkConfigService;
import org.weir.api.Demand;
import org.weir.api.Json;
import org.weir.api.SwitchNames;
import org.weir.planner.Settings;

/** Weir's settings, which live in ONOS's network configuration. */
final class NetworkSettings {
    private final NetworkConfigService configs;
    private final ApplicationId app;
    private volatile Settings current = Settings.DEFAULT;

    /** These count in place of the configured ones while a change is being made. */
    private volatile @Nullable Settings tentative;

    NetworkSettings(NetworkConfigService configs, ApplicationId app) {
        this.configs = configs;
        this.app = app;
    }

    synchronized void read() {
        WeirConfig config = configs.getConfig(app, WeirConfig.class);
        current = config == null ? Settings.DEFAULT : config.settings();
    }

    Settings get() {
        Settings preferred = tentative;
        return preferred != null ? preferred : current;
    }

    Map<String, Demand> capacities() {
        Map<String, Demand> named = new HashMap<>();
        current.capacities.forEach((dpid, capacity) -> named.put(SwitchNames.of(dpid), capacity));
        return named;
    }

    /** Makes a change under other capacities, and keeps those if it succeeds. */
    void withCapacities(Map<String, Demand> capacities, Runnable change) {
        if (capacities.equals(capacities())) {
            change.run();
            return;
        }
        WeirConfig existing = configs.getConfig(app, WeirConfig.class);
        ObjectNode json =
                WeirConfig.withCapacities(
                        existing == null ? Json.object() : existing.node(), capacities);
        tentative = WeirConfig.settingsIn(json);
        try {
            change.run();
            configs.applyConfig(app, WeirConfig.class, json);
            read();
        } finally {
            tentative = null;
        }
    }
}
