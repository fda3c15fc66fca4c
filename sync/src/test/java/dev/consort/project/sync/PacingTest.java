package dev.consort.project.sync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacingTest {
  private static final long MILLISECOND = 1_000_000;

  @Test
  void occasionalWritesNeverPause() {
    var pacing = new Pacing(2, 0);
    for (long start = 0; start < 1000 * MILLISECOND; start += 5 * MILLISECOND) {
      assertThat(pacing.pauseAfter(start, start + MILLISECOND)).isZero();
    }
  }

  @Test
  void constantWritesTakeTheirShareOfTheTime() {
    assertThat(share(1, MILLISECOND)).isBetween(0.49, 0.51);
    assertThat(share(2, MILLISECOND)).isBetween(0.49, 0.51);
    assertThat(share(3, MILLISECOND)).isEqualTo(1);
    assertThat(share(8, MILLISECOND)).isEqualTo(1);
  }

  @Test
  void aFollowerThatIsBehindIsHardlySlowed() {
    assertThat(share(2, 500 * MILLISECOND)).isGreaterThan(0.97);
  }

  private static double share(int cores, long write) {
    var pacing = new Pacing(cores, 0);
    long now = 0;
    for (int count = 0; count < 1000; count++) {
      now += write + pacing.pauseAfter(now, now + write);
    }
    return 1000.0 * write / now;
  }
}
