package org.weir.karaf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.regex.Pattern;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.PipelineStatus;
import org.weir.api.Text;
import org.weir.api.WeirException;

@Service
@Command(scope = "weir", name = "apply", description = "Creates or replaces a pipeline")
public class ApplyCommand extends WeirCommand {
    @Argument(index = 0, name = "name", description = "The pipeline's name", required = true)
    String name;

    @Argument(
            index = 1,
            name = "epl",
            description = "A file on the controller, or the EPL itself in quotes",
            required = true)
    String epl;

    @Override
    protected void doExecute() {
        PipelineStatus pipeline = weir().apply(name, read());
        show(pipeline, () -> print(pipeline));
    }

    private String read() {
        if (Pattern.compile("(?i)\\b(select|create)\\s").matcher(epl).find()) {
            return epl;
        }
        try (InputStream in = Files.newInputStream(Paths.get(epl))) {
            return Text.read(in);
        } catch (IOException e) {
            throw WeirException.invalid("cannot read the file " + epl + " on the controller");
        }
    }
}
