package org.weir.core;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ForwardingMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.onosproject.store.service.StorageException;
import org.weir.api.WeirException;

class LedgerTest {
    private int writesLeft = Integer.MAX_VALUE;

    private final Map<String, byte[]> held = new HashMap<>();
    private final Map<String, byte[]> map =
            new ForwardingMap<>() {
                @Override
                protected Map<String, byte[]> delegate() {
                    return held;
                }

                @Override
                public byte[] put(String key, byte[] value) {
                    if (writesLeft-- <= 0) {
                        throw new StorageException.Timeout();
                    }
                    return held.put(key, value);
                }

                /** ONOS compares the bytes. */
                @Override
                public boolean replace(String key, byte[] earlier, byte[] value) {
                    return Arrays.equals(held.get(key), earlier) && put(key, value) != null;
                }
            };

    private Ledger takeOver(String node, long election) {
        return new Ledger(map, Runnable::run, node, election, Set.of("c1", "c2"));
    }

    private static void setBoth(Ledger ledger, int value) {
        Optional<byte[]> bytes = Optional.of(new byte[] {(byte) value});
        ledger.commit(Map.of("a", bytes, "b", bytes));
    }

    private static List<Byte> values(Ledger ledger) {
        return ledger.entries().values().stream().map(each -> each[0]).collect(toList());
    }

    @Test
    void aDeposedLeaderChangesNothing() {
        Ledger old = takeOver("c1", 1);
        setBoth(old, 1);
        setBoth(takeOver("c2", 2), 2);
        assertThatThrownBy(() -> setBoth(old, 3)).hasMessageContaining("taken over");
        assertThatThrownBy(old::verify).hasMessageContaining("taken over");
        assertThatThrownBy(() -> takeOver("c1", 1)).hasMessageContaining("taken over");
        assertThat(values(takeOver("c1", 3))).containsExactly((byte) 2, (byte) 2);
        assertThat(held).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aChangeThatIsCutShortNeverCounts(int writes) {
        Ledger old = takeOver("c1", 1);
        setBoth(old, 1);
        writesLeft = writes;
        assertThatThrownBy(() -> setBoth(old, 2)).hasMessageContaining("does not answer");
        writesLeft = Integer.MAX_VALUE;
        assertThatThrownBy(() -> setBoth(old, 3)).isInstanceOf(WeirException.class);
        assertThat(values(takeOver("c2", 2))).containsExactly((byte) 1, (byte) 1);
        assertThat(held).hasSize(3);
    }

    @Test
    void aDeletionCountsBeforeItIsCleanedUp() {
        Ledger ledger = new Ledger(map, cleaning -> {}, "c1", 1, Set.of());
        setBoth(ledger, 1);
        ledger.commit(Map.of("a", Optional.empty()));
        assertThat(takeOver("c2", 2).entries()).containsOnlyKeys("b");
    }

    @Test
    void aMasterRefusesEarlierLeaders() {
        FakeSwitch fake = new FakeSwitch();
        Master master = new Master.Fenced(fake);
        master.ask(1, 1, "first");
        master.connections(2);
        assertThatThrownBy(() -> master.ask(1, 1, "late")).hasMessageContaining("taken over");
        assertThat(fake.commands).containsExactly("first");
    }
}
