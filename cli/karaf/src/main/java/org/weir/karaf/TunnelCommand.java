package org.weir.karaf;

import java.util.HashMap;
import java.util.Map;
import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Facility;

@Service
@Command(
        scope = "weir",
        name = "tunnel",
        description = "Links two switches over an IP network, or re-points such a link")
public class TunnelCommand extends FacilityCommand {
    @Service
    public static class TunnelNames extends FacilityCommand.Names {
        public TunnelNames() {
            super(Facility.TUNNEL);
        }
    }

    @Argument(
            index = 0,
            name = "name",
            description = "What has this name is replaced",
            required = true)
    @Completion(TunnelNames.class)
    String name;

    @Option(name = "--from", description = "A port with remote_ip=flow, such as s1/100")
    @Nullable
    String from;

    @Option(name = "--from-address", description = "That switch's IPv4 address")
    @Nullable
    String fromAddress;

    @Option(name = "--to", description = "Such a port of another switch")
    @Nullable
    String to;

    @Option(name = "--to-address", description = "That switch's IPv4 address")
    @Nullable
    String toAddress;

    @Option(name = "--mtu", description = "Of the network between them, by default 1500")
    @Nullable
    Long mtu;

    @Option(name = "--cost", description = "As a link's, by default 1")
    @Nullable
    Long cost;

    @Override
    void run() {
        Map<String, Object> settings = new HashMap<>();
        settings.put("from", from);
        settings.put("fromAddress", fromAddress);
        settings.put("to", to);
        settings.put("toAddress", toAddress);
        settings.put("mtu", mtu);
        settings.put("cost", cost);
        change(Facility.TUNNEL, name, settings);
    }
}
