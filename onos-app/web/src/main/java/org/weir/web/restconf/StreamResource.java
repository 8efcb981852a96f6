package org.weir.web.restconf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.weir.web.Views.weir;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.ws.rs.Consumes;
import javax.ws.rs.GET;
import javax.ws.rs.HEAD;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;
import javax.ws.rs.core.UriInfo;
import org.opendaylight.yangtools.yang.common.QName;
import org.slf4j.LoggerFactory;
import org.weir.api.Notice;
import org.weir.api.WeirException;

/** Notifications, as server-sent events. */
@Path("streams/NETCONF/{encoding: json|xml}")
@Consumes(Encoding.ANY)
public class StreamResource {
    /** Each takes one of the web server's threads. */
    private static final int MOST_SUBSCRIBERS = 16;

    /** Only writing shows that a subscriber has gone. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private static final String EVENT_STREAM = "text/event-stream";
    private static final Semaphore PLACES = new Semaphore(MOST_SUBSCRIBERS);

    @HEAD
    public Response head() {
        return Response.ok().type(EVENT_STREAM).build();
    }

    @GET
    public Response subscribe(@PathParam("encoding") String name, @Context UriInfo uri) {
        ReadOptions.refuseAny(uri.getQueryParameters().keySet());
        Encoding encoding = name.equals("xml") ? Encoding.XML : Encoding.JSON;
        long latest =
                weir().notices(0, Duration.ZERO).stream()
                        .mapToLong(each -> each.number)
                        .max()
                        .orElse(0);
        StreamingOutput events =
                out -> {
                    if (!PLACES.tryAcquire()) {
                        throw WeirException.conflict(
                                "there are " + MOST_SUBSCRIBERS + " subscribers already");
                    }
                    try {
                        follow(latest, encoding, out);
                    } catch (IOException | WeirException e) {
                        LoggerFactory.getLogger(StreamResource.class)
                                .debug("A subscription has ended", e);
                    } finally {
                        PLACES.release();
                    }
                };
        return Response.ok(events, EVENT_STREAM).build();
    }

    private static void follow(long latest, Encoding encoding, OutputStream out)
            throws IOException {
        for (long seen = latest; !Thread.currentThread().isInterrupted(); ) {
            out.write(":\n\n".getBytes(UTF_8));
            out.flush();
            for (Notice notice : weir().notices(seen, HEARTBEAT)) {
                out.write(
                        ("data: " + write(notice, encoding).replace("\n", "\ndata: ") + "\n\n")
                                .getBytes(UTF_8));
                seen = notice.number;
            }
        }
    }

    private static String write(Notice notice, Encoding encoding) {
        QName name = Model.name(Model.WEIR, notice.kind.toString());
        Object content =
                notice.move != null
                        ? notice.move
                        : Map.of("pipelines", notice.pipelines, "detail", notice.detail);
        return encoding.notification(
                notice.time, name, Encoding.JSON.read(Shapes.of(content), Place.ROOT.enter(name)));
    }
}
