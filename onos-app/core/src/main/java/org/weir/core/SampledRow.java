package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.List;
import org.weir.api.Json;
import org.weir.planner.Tap;

/** One "row" line of a switch's. */
final class SampledRow {
    final long operator;
    final long time;
    private final byte[] record;
    private final JsonNode byNumber;

    private SampledRow(List<String> words) {
        this.operator = Counters.id(words.get(0));
        this.time = Long.parseLong(words.get(1));
        this.record = Payloads.fromWord(words.get(2));
        this.byNumber = Json.readObject(words.get(3));
    }

    static List<SampledRow> allIn(String reply) {
        return Lists.transform(Payloads.lines(reply, "row", 4), SampledRow::new);
    }

    JsonNode fields(Tap tap) {
        ObjectNode named = Json.object();
        for (int i = 0; i < tap.fields.size(); i++) {
            if (byNumber.has(Integer.toString(i))) {
                named.set(tap.fields.get(i), byNumber.get(Integer.toString(i)));
            }
        }
        return named;
    }

    String text(Tap tap) {
        if (!tap.verbatim || record.length == 0) {
            return Json.write(fields(tap));
        }
        return Payloads.show(record)
                + (Payloads.isText(record) || tap.fields.isEmpty()
                        ? ""
                        : " " + Json.write(fields(tap)));
    }
}
