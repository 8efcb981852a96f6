package org.weir.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** Reads text as editors save it. */
public final class Text {
    private Text() {}

    /** Reads a text of at most the size of a pipeline. */
    public static String read(InputStream in) throws IOException {
        return read(in, WeirService.MAX_EPL_BYTES);
    }

    /** Reads UTF-8, or UTF-16 with a byte-order mark. */
    public static String read(InputStream in, int limit) throws IOException {
        byte[] bytes = in.readNBytes(limit + 1);
        checkSize(bytes.length, limit);
        int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
        var charset = mark == 0xfeff || mark == 0xfffe ? StandardCharsets.UTF_16 : UTF_8;
        var decoded = CharBuffer.allocate(bytes.length);
        boolean bad = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
        String text = withoutByteOrderMark(decoded.flip().toString());
        if (bad) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "this is not UTF-8: save the file as UTF-8",
                    CharMatcher.is('\n').countIn(text) + 1,
                    text.length() - text.lastIndexOf('\n'));
        }
        return text;
    }

    public static void checkSize(long bytes, int limit) {
        if (bytes > limit) {
            throw new WeirException(
                    WeirException.Kind.TOO_LARGE,
                    "the text is longer than " + (limit >> 20) + " MiB");
        }
    }

    public static String withoutByteOrderMark(String text) {
        return text.startsWith("\ufeff") ? text.substring(1) : text;
    }
}
