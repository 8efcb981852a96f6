package org.weir.karaf;

import org.onosproject.cli.AbstractShellCommand;
import org.weir.api.Json;
import org.weir.api.PipelineStatus;
import org.weir.api.WeirService;

/** What the commands share: the service, and output as text or, with -j, as JSON. */
abstract class WeirCommand extends AbstractShellCommand {
    static WeirService weir() {
        return get(WeirService.class);
    }

    void show(Object value, Runnable asText) {
        if (outputJson()) {
            print("%s", Json.write(value));
        } else {
            asText.run();
        }
    }

    void print(PipelineStatus pipeline) {
        print(
                "name=%s, state=%s, sources=%s, sinks=%s%s",
                pipeline.name,
                pipeline.state,
                pipeline.sources,
                pipeline.sinks,
                pipeline.detail.isEmpty() ? "" : ", detail=" + pipeline.detail);
    }
}
