package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.io.BaseEncoding;
import java.util.List;

/** Bytes of events, as switches write them in lines of words and as users see them. */
final class Payloads {
    static final BaseEncoding HEX = BaseEncoding.base16().lowerCase();

    private static final CharMatcher CONTROL =
            CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\t\r\n"));

    private Payloads() {}

    /** Returns the further words of each line that starts with a word. The last may have spaces. */
    static List<List<String>> lines(String reply, String first, int count) {
        return Splitter.on('\n').splitToList(reply).stream()
                .filter(line -> line.startsWith(first + " "))
                .map(
                        line ->
                                Splitter.on(' ')
                                        .limit(count)
                                        .splitToList(line.substring(first.length() + 1)))
                .collect(toList());
    }

    static String toWord(byte[] bytes) {
        return "x" + HEX.encode(bytes);
    }

    static byte[] fromWord(String word) {
        return HEX.decode(word.substring(1));
    }

    static boolean isText(byte[] bytes) {
        return Utf8.isWellFormed(bytes) && CONTROL.matchesNoneOf(new String(bytes, UTF_8));
    }

    static String show(byte[] bytes) {
        return isText(bytes)
                ? CharMatcher.anyOf("\r\n").trimTrailingFrom(new String(bytes, UTF_8))
                : "0x" + HEX.encode(bytes);
    }
}
