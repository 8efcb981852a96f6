package org.weir.web;

import java.util.Set;
import java.util.regex.Pattern;
import javax.ws.rs.ForbiddenException;
import javax.ws.rs.container.ContainerRequestContext;
import javax.ws.rs.container.ContainerRequestFilter;
import javax.ws.rs.container.ContainerResponseContext;
import javax.ws.rs.container.ContainerResponseFilter;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.SecurityContext;
import org.weir.api.Configuration;
import org.weir.api.Text;
import org.weir.api.WeirService;

/** Refuses a request before its body is read. The servlet container has checked the login. */
public class Guard implements ContainerRequestFilter, ContainerResponseFilter {
    private static final Set<String> READING = Set.of("GET", "HEAD", "OPTIONS");
    private static final Pattern WHOLE_CONFIGURATION =
            Pattern.compile(".*/onos/weir/(v1/configuration|restconf/.*)");

    public static boolean mayChange(SecurityContext user) {
        return user.isUserInRole("admin");
    }

    public static void requireAdmin(SecurityContext user) {
        if (!mayChange(user)) {
            throw new ForbiddenException("this user may look, but may change nothing");
        }
    }

    protected boolean needsAdmin(ContainerRequestContext request) {
        return !READING.contains(request.getMethod());
    }

    @Override
    public void filter(ContainerRequestContext request) {
        if (needsAdmin(request)) {
            requireAdmin(request.getSecurityContext());
        }
        if (!READING.contains(request.getMethod()) && isFromAnotherSite(request)) {
            throw new ForbiddenException("a page of another site may change nothing");
        }
        String length = request.getHeaderString(HttpHeaders.CONTENT_LENGTH);
        Text.checkSize(
                Views.number(HttpHeaders.CONTENT_LENGTH, length, 0),
                WHOLE_CONFIGURATION
                                .matcher(request.getUriInfo().getAbsolutePath().toString())
                                .matches()
                        ? Configuration.MAX_BYTES
                        : WeirService.MAX_EPL_BYTES);
    }

    /** A browser sends the login that it remembers, whichever page makes the request. */
    private static boolean isFromAnotherSite(ContainerRequestContext request) {
        String site = request.getHeaderString("Sec-Fetch-Site");
        String origin = request.getHeaderString("Origin");
        return site != null
                ? !site.equals("same-origin") && !site.equals("none")
                : origin != null
                        && !origin.endsWith("://" + request.getHeaderString(HttpHeaders.HOST));
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        response.getHeaders().putSingle("X-Content-Type-Options", "nosniff");
        response.getHeaders().putSingle(HttpHeaders.CACHE_CONTROL, "no-cache");
    }
}
