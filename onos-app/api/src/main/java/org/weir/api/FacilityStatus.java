package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;

/** How a processor, a slice or a tunnel is doing. */
public final class FacilityStatus {
    public final String name;

    /** As in the configuration. */
    public final JsonNode settings;

    /** For a processor, whether it answers. For a tunnel, whether both its switches are there. */
    public final boolean up;

    /** What it takes of its quotas, where it is, or why it is not up. */
    public final String detail;

    /** Those that use it. */
    public final List<String> pipelines;

    public FacilityStatus(
            String name, Object settings, boolean up, String detail, Collection<String> pipelines) {
        this.name = name;
        this.settings = Json.tree(settings);
        this.up = up;
        this.detail = detail;
        this.pipelines = List.copyOf(pipelines);
    }
}
