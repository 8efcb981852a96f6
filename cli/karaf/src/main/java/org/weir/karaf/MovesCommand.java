package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Move;

@Service
@Command(
        scope = "weir",
        name = "moves",
        description = "Lists the latest moves of stages, with their reasons")
public class MovesCommand extends WeirCommand {
    @Override
    void run() {
        List<Move> moves = weir().moves();
        show(
                moves,
                () ->
                        table(
                                "time, pipelines, stage, way, outcome, reason",
                                moves,
                                each ->
                                        List.of(
                                                each.time,
                                                each.pipelines,
                                                each.stage,
                                                each.from + ">" + each.to,
                                                each.outcome,
                                                each.reason)));
    }
}
