package org.weir.karaf;

import static java.util.stream.Collectors.toList;

import java.util.List;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.onosproject.cli.AbstractChoicesCompleter;

@Service
public class SwitchCompleter extends AbstractChoicesCompleter {
    @Override
    protected List<String> choices() {
        return WeirCommand.weir().network().switches.stream()
                .map(each -> each.device)
                .collect(toList());
    }
}
