package org.weir.peers;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import java.util.function.Consumer;

/** Esper as its manual tunes it for one thread: no timer, no locks, arrays and a subscriber. */
public final class EsperQuery {
    private final Consumer<Object[]> rows;

    private EsperQuery(Consumer<Object[]> rows) {
        this.rows = rows;
    }

    /** Events are a key, a value and the bytes that they were read from. */
    static Consumer<Object[]> start(String epl, Consumer<Object[]> rows) throws Exception {
        Configuration configuration = new Configuration();
        configuration
                .getCommon()
                .addEventType(
                        "T",
                        new String[] {"k", "v", "raw"},
                        new Object[] {long.class, double.class, Object.class});
        configuration.getCompiler().getByteCode().setAllowSubscriber(true);
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        configuration.getRuntime().getThreading().setListenerDispatchPreserveOrder(false);
        configuration.getRuntime().getExecution().setDisableLocking(true);
        var runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
        runtime.getDeploymentService()
                .deploy(
                        EPCompilerProvider.getCompiler()
                                .compile(epl, new CompilerArguments(configuration)))
                .getStatements()[0]
                .setSubscriber(new EsperQuery(rows));
        EventSender sender = runtime.getEventService().getEventSender("T");
        return sender::sendEvent;
    }

    public void update(Object[] row) {
        rows.accept(row);
    }
}
