package org.weir.karaf;

import java.security.AccessController;
import javax.annotation.Nullable;
import javax.security.auth.Subject;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.weir.api.WeirException;

@Service
@Command(
        scope = "weir",
        name = "explain",
        description = "Shows where a pipeline runs or would run, and its traffic")
public class ExplainCommand extends PipelineCommand {
    @Argument(
            index = 1,
            name = "epl",
            description = "A file or a text to explain in place of the applied one")
    @Completion(FileCompleter.class)
    @Nullable
    String epl;

    /**
     * A new text makes Weir probe for hosts, and a viewer is not to read the controller's files.
     */
    @Override
    void run() {
        if (epl != null && !isAdmin()) {
            throw WeirException.conflict("this user may look, but may change nothing");
        }
        show(weir().explain(name, epl == null ? null : readEpl(epl)));
    }

    private static boolean isAdmin() {
        var user = Subject.getSubject(AccessController.getContext());
        return user != null
                && user.getPrincipals().stream()
                        .anyMatch(
                                each ->
                                        each.getName().equals("admin")
                                                && each.getClass()
                                                        .getSimpleName()
                                                        .equals("RolePrincipal"));
    }
}
