package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.weir.planner.Catalog;
import org.weir.planner.Network;

class StoreTest {
    private static final String EPL =
            "@Source(address = '10.0.0.1:1') @public create schema T(v long) // \u00e9";

    private final Map<String, byte[]> map = new HashMap<>();
    private final Store store = new Store(map);

    private void put(String key, String json) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(json.replace('`', '"').getBytes(UTF_8));
        }
        map.put(key, bytes.toByteArray());
    }

    /** These entries are of a released format, and never change. */
    @Test
    void opensVersion1() throws IOException {
        put("pipeline/a", "{`version`:1,`epl`:`" + EPL + "`}");
        put(
                "rule/x",
                "{`version`:1,`entry`:{`dpid`:7,`match`:{`e_type`:`T`},`actions`:[{`type`:`SET_MIN`,`val`:3}]}}");
        put(
                "network",
                "{`version`:1,`switches`:[1,7],`home`:[7],`links`:[{`from`:1,`from_port`:2,`to`:7,`to_port`:3}],"
                        + "`hosts`:[{`address`:`10.0.0.2`,`sought_vlan`:0,`dpid`:7,`port`:1,`mac`:2,`vlan`:0}]}");

        assertThat(store.catalog().find("a").orElseThrow().pipeline.epl).isEqualTo(EPL);
        assertThat(store.rules().on(7)).hasSize(1);
        Network network = store.network();
        assertThat(network.home).contains(7L);
        assertThat(network.links).extracting(each -> each.toPort).containsExactly(3);
        assertThat(network.hosts.values()).extracting(each -> each.mac).containsExactly(2L);
    }

    @Test
    void readsWhatItWrote() {
        store.save("a", Catalog.EMPTY.with("a", EPL));
        assertThat(store.catalog().epl("a")).contains(EPL);
        store.save("a", Catalog.EMPTY);
        assertThat(map).isEmpty();
    }

    @Test
    void keepsAPipelineThatDoesNotCompile() throws IOException {
        put("pipeline/a", "{`version`:1,`epl`:`select`}");
        assertThat(store.catalog().broken()).containsOnlyKeys("a");
        assertThat(store.catalog().epl("a")).contains("select");
    }

    @Test
    void refusesALaterVersion() throws IOException {
        put("pipeline/a", "{`version`:2}");
        assertThatThrownBy(store::catalog).hasMessageContaining("needs a later Weir");
    }
}
