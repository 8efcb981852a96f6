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
        name = "processor",
        description = "Registers a program that pipelines can send their rows to")
public class ProcessorCommand extends FacilityCommand {
    @Service
    public static class ProcessorNames extends FacilityCommand.Names {
        public ProcessorNames() {
            super(Facility.PROCESSOR);
        }
    }

    @Argument(
            index = 0,
            name = "name",
            description = "What has this name is replaced",
            required = true)
    @Completion(ProcessorNames.class)
    String name;

    @Option(
            name = "--function",
            description = "What it does. Processors with the same one are replicas")
    @Nullable
    String function;

    @Option(name = "--address", description = "Its IP address and UDP port")
    @Nullable
    String address;

    @Option(name = "--capacity", description = "Events a second, by default 100000")
    @Nullable
    Long capacity;

    @Option(name = "--access", description = "reads, rewrites (the default) or drops")
    @Nullable
    String access;

    @Option(name = "--format", description = "json (the default) or csv")
    @Nullable
    String format;

    @Override
    void run() {
        Map<String, Object> settings = new HashMap<>();
        settings.put("function", function);
        settings.put("address", address);
        settings.put("capacity", capacity);
        settings.put("access", access);
        settings.put("format", format);
        change(Facility.PROCESSOR, name, settings);
    }
}
