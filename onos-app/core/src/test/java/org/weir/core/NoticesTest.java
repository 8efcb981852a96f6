package org.weir.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.weir.api.Notice;
import org.weir.api.PipelineStatus;
import org.weir.api.State;

class NoticesTest {
    private final Notices notices = new Notices();

    private void see(State state) {
        notices.compare(
                List.of(
                        new PipelineStatus(
                                "a", "1", state, "", List.of(), List.of(), List.of(), List.of())));
    }

    private void assertKinds(Notice.Kind... kinds) {
        assertThat(notices.after(0, Duration.ZERO))
                .extracting(each -> each.kind)
                .containsExactly(kinds);
    }

    @Test
    void eachChangeOfStateGivesOneNotice() {
        List.of(State.RUNNING, State.DEGRADED, State.DEGRADED, State.FAILED, State.RUNNING)
                .forEach(this::see);
        assertKinds(Notice.Kind.DEGRADED, Notice.Kind.FAILED, Notice.Kind.RECOVERED);
    }

    @Test
    void aNewPipelineDoesNotRecoverFromTheTroubleOfOneThatWasRemoved() {
        see(State.DEGRADED);
        notices.forget(Set.of("a"));
        see(State.RUNNING);
        assertKinds(Notice.Kind.DEGRADED);
    }
}
