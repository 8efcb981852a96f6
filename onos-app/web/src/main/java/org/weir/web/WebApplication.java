package org.weir.web;

import java.util.Map;
import java.util.Set;
import javax.ws.rs.core.Application;

public class WebApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                PipelinesResource.class,
                WatchingResource.class,
                NetworkResource.class,
                FacilitiesResource.class,
                ConfigurationResource.class,
                RulesResource.class,
                MetricsResource.class,
                PageResource.class,
                Guard.class,
                Refusals.class);
    }

    @Override
    public Map<String, Object> getProperties() {
        return Map.of("jersey.config.server.wadl.disableWadl", true);
    }
}
