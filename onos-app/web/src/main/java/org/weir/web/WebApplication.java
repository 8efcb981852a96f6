package org.weir.web;

import java.util.Set;
import org.onlab.rest.AbstractWebApplication;

public class WebApplication extends AbstractWebApplication {
    @Override
    public Set<Class<?>> getClasses() {
        return getClasses(
                PipelinesResource.class,
                NetworkResource.class,
                RulesResource.class,
                Refusals.class);
    }
}
