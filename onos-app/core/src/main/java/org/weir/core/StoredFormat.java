package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.weir.api.Json;
import org.weir.api.WeirException;

/**
 * The form of stored values: a JSON object with a version, compressed with gzip. It is Weir's own,
 * so that no change to a class can make a store unreadable.
 */
final class StoredFormat {
    private static final int VERSION = 1;

    /** An entry of Atomix's log holds 1 MiB. */
    private static final int MAX_BYTES = 900 << 10;

    private StoredFormat() {}

    static byte[] write(Map<String, Object> fields) {
        Map<String, Object> versioned = new LinkedHashMap<>(Map.of("version", VERSION));
        versioned.putAll(fields);
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(Json.write(versioned).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (bytes.size() > MAX_BYTES) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "compressed, the text is longer than " + (MAX_BYTES >> 10) + " KiB");
        }
        return bytes.toByteArray();
    }

    /** Refuses a later version, rather than deploy less than was stored. */
    static ObjectNode read(byte[] value) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(value))) {
            ObjectNode fields = Json.readObject(new String(in.readAllBytes(), UTF_8));
            if (fields.path("version").asInt() != VERSION) {
                throw WeirException.unavailable(
                        "the store has format "
                                + fields.path("version")
                                + ", which needs a later Weir");
            }
            return fields;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
