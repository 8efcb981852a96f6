package org.weir.planner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Optional;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.Stream;

/** What an operator stands for. Its id stays as long as that does, and with it its counters. */
public final class Operator {
    static final int MOST_ON_A_SWITCH = 65536;
    static final int MOST_WITH_STATE = 4096;

    public final long id;
    public final String kind;
    public final String name;

    /** Its one switch, if it is part of a stage. */
    public final Optional<Long> home;

    Operator(long id, String kind, String name, Optional<Long> home) {
        this.id = id;
        this.kind = kind;
        this.name = name;
        this.home = home;
    }

    static long idOf(String... identity) {
        var hasher = Hashing.sha256().newHasher();
        for (String part : identity) {
            hasher.putInt(part.length()).putString(part, UTF_8);
        }
        return hasher.hash().asLong();
    }

    /** Returns an id for something that belongs to an operator. */
    static long idOf(long owner, long part) {
        return mix(mix(owner) + part);
    }

    static long inputOf(long state, int index) {
        return idOf("input", format(state), Integer.toString(index));
    }

    static long idOf(Inlet source) {
        return idOf("source", source.slice, source.toString());
    }

    /** The operator that a stream's readers take as their input. */
    static long idOf(Stream stream) {
        return idOf("stream", stream.pipeline, stream.name);
    }

    public static String format(long id) {
        return "0x" + Long.toHexString(id);
    }

    private static long mix(long bits) {
        long mixed = (bits ^ bits >>> 32) * 0xd6e8feb86659fd93L + 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ mixed >>> 32) * 0xd6e8feb86659fd93L;
        return mixed ^ mixed >>> 32;
    }
}
