package org.weir.web;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.ws.rs.core.Response;

/** One scrape. Values with the same name and labels add up. */
final class Metrics {
    private static final class Family {
        final String help;
        final boolean isCounter;
        final Map<Labels, Long> values = new HashMap<>();

        Family(String help, boolean isCounter) {
            this.help = help;
            this.isCounter = isCounter;
        }

        MetricSnapshot snapshot(String name) {
            var counter = CounterSnapshot.builder().name(name).help(help);
            var gauge = GaugeSnapshot.builder().name(name).help(help);
            values.forEach(
                    (labels, value) -> {
                        if (isCounter) {
                            counter.dataPoint(
                                    CounterSnapshot.CounterDataPointSnapshot.builder()
                                            .labels(labels)
                                            .value((double) value)
                                            .build());
                        } else {
                            gauge.dataPoint(
                                    GaugeSnapshot.GaugeDataPointSnapshot.builder()
                                            .labels(labels)
                                            .value((double) value)
                                            .build());
                        }
                    });
            return isCounter ? counter.build() : gauge.build();
        }
    }

    private final Map<String, Family> families = new HashMap<>();

    void count(String name, String help, Labels labels, long value) {
        families.computeIfAbsent(name, unused -> new Family(help, true))
                .values
                .merge(labels, value, Long::sum);
    }

    void gauge(String name, String help, Labels labels, long value) {
        families.computeIfAbsent(name, unused -> new Family(help, false)).values.put(labels, value);
    }

    void gauge(String name, String help, Labels labels, boolean value) {
        gauge(name, help, labels, value ? 1 : 0);
    }

    Response response() throws IOException {
        List<MetricSnapshot> snapshots = new ArrayList<>();
        families.forEach((name, family) -> snapshots.add(family.snapshot("weir_" + name)));
        var writer = new PrometheusTextFormatWriter(false);
        var out = new ByteArrayOutputStream();
        writer.write(out, new MetricSnapshots(snapshots));
        return Response.ok(out.toByteArray(), writer.getContentType()).build();
    }
}
