package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Response;
import org.weir.api.RuleCommand;
import org.weir.api.SwitchNames;
import org.weir.api.Text;

/** Single rules, at the routes of Ryu's REST app. */
@Path("stats")
public class RulesResource {
    @POST
    @Path("flowentry/{command: add|modify|modify_strict|delete|delete_strict}")
    public Response change(@PathParam("command") String command, InputStream body)
            throws IOException {
        weir().changeRules(RuleCommand.valueOf(command.toUpperCase(Locale.ROOT)), Text.read(body));
        return Response.ok().build();
    }

    @GET
    @Path("flow/{dpid}")
    public Response list(@PathParam("dpid") String dpid) {
        long id =
                dpid.matches("[0-9]+") ? new BigInteger(dpid).longValue() : SwitchNames.parse(dpid);
        return json(Map.of(dpid, weir().rules(id)));
    }
}
