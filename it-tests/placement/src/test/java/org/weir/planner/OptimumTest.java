package org.weir.planner;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OptimumTest {
    @Test
    @Timeout(900)
    void placementsAreNearTheOptimum() {
        var costs = Contest.runAll().stream().mapToDouble(each -> each.weir).summaryStatistics();
        assertThat(costs.getMin()).isGreaterThan(0.999);
        assertThat(costs.getAverage()).isLessThanOrEqualTo(1.05);
    }
}
