package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Json;
import org.weir.api.RuleStatus;
import org.weir.api.SwitchNames;

@Service
@Command(
        scope = "weir",
        name = "rules",
        description = "Lists a switch's single rules, with their counters")
public class RulesCommand extends SwitchCommand {
    @Override
    void run() {
        List<RuleStatus> rules = weir().rules(SwitchNames.parse(device));
        show(
                rules,
                () ->
                        table(
                                "name, entry, tests",
                                rules,
                                each ->
                                        List.of(
                                                each.name,
                                                Json.write(each.entry),
                                                each.tests.entrySet())));
    }
}
