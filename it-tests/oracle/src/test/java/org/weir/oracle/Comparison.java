package org.weir.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says whether Weir's rows are Esper's. */
final class Comparison {
    private static final double TOLERANCE = 1e-9;

    private final boolean unordered;

    /** For each field, the largest magnitude so far. Statements before the last make counts. */
    private final Map<String, Double> magnitudes = new HashMap<>(Map.of("l", 100.0));

    int rows;

    Comparison(boolean unordered) {
        this.unordered = unordered;
    }

    void note(Map<String, Object> event) {
        event.forEach(
                (field, value) ->
                        magnitudes.merge(
                                field,
                                value instanceof Number
                                        ? Math.abs(((Number) value).doubleValue())
                                        : 0,
                                Math::max));
    }

    /** Esper's rows come in the parts within which the order may be free. */
    boolean agree(List<List<Map<String, Object>>> expected, List<JsonNode> actual) {
        int start = 0;
        for (List<Map<String, Object>> part : expected) {
            if (start + part.size() > actual.size()) {
                return false;
            }
            List<JsonNode> left = new ArrayList<>(actual.subList(start, start + part.size()));
            for (Map<String, Object> row : part) {
                int index = Iterables.indexOf(left, each -> sameRow(row, each));
                if (index < 0 || (index > 0 && !unordered)) {
                    return false;
                }
                left.remove(index);
            }
            start += part.size();
        }
        rows += start;
        return start == actual.size();
    }

    private boolean sameRow(Map<String, Object> expected, JsonNode actual) {
        return expected.size() == actual.size()
                && expected.entrySet().stream()
                        .allMatch(
                                each ->
                                        actual.has(each.getKey())
                                                && same(
                                                        each.getKey(),
                                                        each.getValue(),
                                                        actual.get(each.getKey())));
    }

    private double magnitude(String column, String kind) {
        return magnitudes.getOrDefault(
                column.substring(kind.length(), column.lastIndexOf('_')), 0.0);
    }

    private boolean same(String column, Object expected, JsonNode actual) {
        if (expected instanceof Double || expected instanceof Float) {
            return sameReal(column, (Number) expected, actual);
        } else if (expected instanceof Number) {
            return actual.isIntegralNumber() && actual.asLong() == ((Number) expected).longValue();
        }
        return expected == null
                ? actual.isNull()
                : expected instanceof Boolean
                        ? expected.equals(actual.booleanValue()) && actual.isBoolean()
                        : expected.equals(actual.textValue());
    }

    private boolean sameReal(String column, Number number, JsonNode actual) {
        double expected = number.doubleValue();
        double value = actual.asDouble();
        if (column.startsWith(RandomQuery.DEVIATION)) {
            // Esper's variance drifts, even to below zero, and near zero a root magnifies that.
            double scale = magnitude(column, RandomQuery.DEVIATION);
            return actual.isDouble()
                    && Math.abs(value * value - (Double.isNaN(expected) ? 0 : expected * expected))
                            <= TOLERANCE * scale * scale;
        } else if (!Double.isFinite(expected)) {
            return actual.isNull(); // JSON has no such numbers.
        } else if (!actual.isDouble()) {
            return false;
        } else if (column.startsWith(RandomQuery.SUM)) {
            return Math.abs(value - expected) <= TOLERANCE * magnitude(column, RandomQuery.SUM);
        } else if (column.startsWith(RandomQuery.INEXACT)) {
            return Math.abs(value - expected) <= 2 * Math.ulp(expected);
        }
        return number instanceof Float ? (float) value == number.floatValue() : value == expected;
    }
}
