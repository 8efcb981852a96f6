package org.weir.karaf;

import java.time.Duration;
import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Notice;

@Service
@Command(
        scope = "weir",
        name = "notices",
        description = "Lists the latest moves and changes of state")
public class NoticesCommand extends WeirCommand {
    @Override
    void run() {
        List<Notice> notices = weir().notices(0, Duration.ZERO);
        show(
                notices,
                () ->
                        table(
                                "time, kind, pipelines, detail",
                                notices,
                                each ->
                                        List.of(
                                                each.time,
                                                each.kind,
                                                each.pipelines,
                                                each.detail)));
    }
}
