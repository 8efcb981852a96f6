package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.weir.api.Facilities;
import org.weir.api.Move;
import org.weir.api.SwitchPort;
import org.weir.planner.Catalog;
import org.weir.planner.Layout;
import org.weir.planner.Network;
import org.weir.planner.rule.RuleBook;

class StoreTest {
    private static final String EPL =
            "@Source(address = '10.0.0.1:1') @public create schema T(v long) // \u00e9";

    private final Map<String, byte[]> map = new HashMap<>();

    private Store open() {
        return new Store(new Ledger(map, Runnable::run, "c1", 1, Set.of()));
    }

    @BeforeEach
    void putHead() throws IOException {
        map.put(
                "head",
                pack("{`version`:1,`term`:2,`node`:`c2`,`election`:7,`changes`:{`1`:5,`2`:0}}"));
    }

    private void put(String key, String json) throws IOException {
        map.put(key + "@1.5", pack(json));
    }

    private static byte[] pack(String json) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(json.replace('`', '"').getBytes(UTF_8));
        }
        return bytes.toByteArray();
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
                "{`version`:1,`switches`:[1,7],`carriers`:[3],`links`:[{`from`:1,`from_port`:2,`to`:7,`to_port`:3}],"
                        + "`hosts`:[{`address`:`10.0.0.2`,`sought_vlan`:0,`dpid`:7,`port`:1,`mac`:2,`vlan`:0}]}");

        put(
                "layout",
                "{`version`:1,`instances`:{`-5`:6},`shards`:{`6`:2},`switches`:{`6`:7},`drained`:[1],`numbers`:{`8`:9},`replicas`:{`-1`:4},`moves`:[{`stage`:6,`from`:7,`to`:1}]}");
        put(
                "moves",
                "{`version`:1,`moves`:[{`time`:`2026-01-31T12:00:00Z`,`pipelines`:[`a`],`stage`:`line 2`,`from`:`of:1`,`to`:`of:7`,`outcome`:`called off`,`reason`:`why`}]}");

        put(
                "facilities",
                "{`version`:1,`facilities`:{`processors`:{`red:p`:{`function`:`add`,`address`:`10.0.0.2:7000`,`capacity`:5,`access`:`drops`,`format`:`csv`}},"
                        + "`slices`:{`red`:{`ports`:[`of:0000000000000007/2`],`vlans`:[5],`operators`:9,`stateBytes`:0,`bitsPerSecond`:1000}},"
                        + "`tunnels`:{`t`:{`from`:`of:0000000000000001/9`,`to`:`of:0000000000000007/9`,`fromAddress`:`192.168.0.1`,`toAddress`:`192.168.0.7`,`mtu`:1500,`cost`:1}}}}");

        put("configured", "{`version`:1,`versions`:{`a`:`f00`}}");
        Store store = open();
        assertThat(store.configuredVersions()).containsEntry("a", "f00");
        Layout layout = store.layout();
        assertThat(layout.with(Optional.empty()))
                .isEqualTo(
                        new Layout(
                                Map.of(-5L, 6L),
                                Map.of(6L, 2),
                                Map.of(6L, 7L),
                                Set.of(1L),
                                Optional.empty(),
                                Map.of(8L, 9),
                                Map.of(-1L, 4L)));
        Facilities facilities = store.catalog().facilities;
        assertThat(facilities.replicas("red", "add")).containsOnlyKeys("red:p");
        assertThat(facilities.sliceAt(new SwitchPort(7, 2), 0)).isEqualTo("red");
        assertThat(facilities.tunnels.get("t").toAddress).isEqualTo("192.168.0.7");
        assertThat(layout.transit.orElseThrow().to).isEqualTo(1);
        assertThat(store.moves())
                .extracting(each -> each.outcome)
                .containsExactly(Move.Outcome.CALLED_OFF);
        assertThat(store.catalog().find("a").orElseThrow().pipeline.epl).isEqualTo(EPL);
        assertThat(store.rules().on(7)).hasSize(1);
        Network network = store.network();
        assertThat(network.carriers).containsExactly(3L);
        assertThat(network.links).extracting(each -> each.toPort).containsExactly(3);
        assertThat(network.hosts.values()).extracting(each -> each.mac).containsExactly(2L);
    }

    @Test
    void readsWhatItWrote() {
        RuleBook rules = new RuleBook(List.of());
        Catalog one = Catalog.EMPTY.with("a", EPL);
        open().save(Set.of("a"), Catalog.EMPTY, one, rules, rules);
        assertThat(open().catalog().epl("a")).contains(EPL);
        open().save(Set.of("a"), one, Catalog.EMPTY, rules, rules);
        assertThat(map).containsOnlyKeys("head");
    }

    /** These entries are of a released format, and never change. */
    @Test
    void opensACheckpointOfVersion1() throws IOException {
        String time = "2026-01-31T12:00:00Z";
        Map<String, byte[]> checkpoints =
                Map.of(
                        "0x7",
                        pack("{`version`:1,`time`:`" + time + "`,`parts`:2}"),
                        "0x7/" + time + "/0",
                        pack("{`version`:1,`state`:`weir-state 1\\nmach`}"),
                        "0x7/" + time + "/1",
                        pack("{`version`:1,`state`:`ine`}"));
        FakeSwitch fake = new FakeSwitch();
        assertThat(new Checkpoints(checkpoints, fake).restore(7, 1))
                .startsWith("from its checkpoint of 2026-01-31");
        assertThat(fake.commands)
                .containsExactly("write 0\nweir-state 1\nmach", "write 17\nine", "load 0x7");
    }

    @Test
    void keepsAPipelineThatDoesNotCompile() throws IOException {
        put("pipeline/a", "{`version`:1,`epl`:`select`}");
        assertThat(open().catalog().broken()).containsOnlyKeys("a");
        assertThat(open().catalog().epl("a")).contains("select");
    }

    @Test
    void refusesALaterVersion() throws IOException {
        put("pipeline/a", "{`version`:2}");
        assertThatThrownBy(open()::catalog).hasMessageContaining("needs a later Weir");
    }
}
