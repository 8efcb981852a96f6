package org.weir.karaf;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command whose first argument is a switch. */
abstract class SwitchCommand extends WeirCommand {
    @Argument(name = "switch", description = "A device id, or sN", required = true)
    @Completion(SwitchCompleter.class)
    String device;
}
