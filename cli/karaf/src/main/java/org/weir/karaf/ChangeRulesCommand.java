package org.weir.karaf;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.onosproject.cli.AbstractChoicesCompleter;
import org.weir.api.Json;
import org.weir.api.RuleCommand;

@Service
@Command(scope = "weir", name = "rule", description = "Adds, modifies or deletes single rules")
public class ChangeRulesCommand extends WeirCommand {
    @Service
    public static class Verbs extends AbstractChoicesCompleter {
        @Override
        protected List<String> choices() {
            return Arrays.stream(RuleCommand.values())
                    .map(each -> each.name().toLowerCase(Locale.ROOT))
                    .collect(toList());
        }
    }

    @Argument(
            index = 0,
            name = "command",
            description = "add, modify, modify_strict, delete or delete_strict",
            required = true)
    @Completion(Verbs.class)
    String command;

    @Argument(
            index = 1,
            name = "entry",
            description = "A flow entry in Ryu's JSON: a file on the controller, or in quotes",
            required = true)
    String entry;

    @Override
    void run() {
        List<String> verbs = new Verbs().choices();
        if (!verbs.contains(command)) {
            throw Json.bad("the command", command, "one of " + String.join(", ", verbs));
        }
        weir().changeRules(RuleCommand.valueOf(command.toUpperCase(Locale.ROOT)), readJson(entry));
        show(Map.of(), () -> {});
    }
}
