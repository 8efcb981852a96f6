package org.weir.web.restconf;

import java.util.Map;
import java.util.Set;
import javax.ws.rs.container.ContainerRequestContext;
import javax.ws.rs.core.Application;
import org.weir.web.Guard;

/** RESTCONF, after RFC 8040. */
public class RestconfApplication extends Application {
    /** Operations are posted, though some only look. They check the role themselves. */
    public static class OperationGuard extends Guard {
        @Override
        protected boolean needsAdmin(ContainerRequestContext request) {
            return super.needsAdmin(request)
                    && request.getUriInfo().getMatchedResources().stream()
                            .noneMatch(OperationResource.class::isInstance);
        }
    }

    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                RootResource.class,
                OperationResource.class,
                StreamResource.class,
                OperationGuard.class,
                Replies.class);
    }

    /** With a buffer, Jersey would hold events back until it is full. */
    @Override
    public Map<String, Object> getProperties() {
        return Map.of(
                "jersey.config.server.wadl.disableWadl",
                true,
                "jersey.config.server.contentLength.buffer",
                0);
    }
}
