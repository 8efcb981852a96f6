package org.weir.hostmeta;

import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** RFC 8040, section 3.1. */
public class HostMeta extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        response.setContentType("application/xrd+xml");
        response.getWriter()
                .println(
                        "<XRD xmlns='http://docs.oasis-open.org/ns/xri/xrd-1.0'>"
                                + "<Link rel='restconf' href='/onos/weir/restconf'/></XRD>");
    }
}
