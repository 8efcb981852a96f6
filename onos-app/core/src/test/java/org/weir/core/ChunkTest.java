package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.BaseEncoding;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChunkTest {
    /** What follows the version is of a released version, and never changes. */
    private static final String REST =
            "0000" + "00000004" + "0000000000000007" + "00000001" + "00000002" + "64756d70";

    private static Chunk decode(String version) {
        return Chunk.decode(
                        ByteBuffer.wrap(BaseEncoding.base16().lowerCase().decode(version + REST)))
                .orElseThrow();
    }

    @Test
    void version1IsReadAndWritten() {
        Chunk chunk = decode("0001");
        chunk.checkVersion(1);
        assertThat(List.of(chunk.type, (int) chunk.exchange, chunk.index, chunk.count))
                .containsExactly(Chunk.REQUEST, 7, 1, 2);
        assertThat(chunk.data).asString(UTF_8).isEqualTo("dump");
        assertThat(BaseEncoding.base16().lowerCase().encode(chunk.encode()))
                .isEqualTo("0001" + REST);
    }

    @Test
    void anotherVersionSaysWhichSideToUpgrade() {
        assertThatThrownBy(() -> decode("0002").checkVersion(1))
                .hasMessageContaining(
                        "speaks version 2 of Weir's protocol, but the controller speaks version 1: upgrade the controller");
        assertThatThrownBy(() -> decode("0000").checkVersion(1))
                .hasMessageEndingWith("upgrade the switch");
    }
}
