package dev.consort.algebra.errors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class CancellationTest {
  private final Cancellation cancellation = new Cancellation();

  @Test
  void abandonedWorkFailsAtItsNextCheckUnlessItIsCommitting() {
    cancellation.abandon();
    assertThatThrownBy(() -> cancellation.during(CancellationTest::check))
        .matches(Cancellation::isAbandonment);
    assertThat(cancellation.during(() -> Cancellation.ignoring(CancellationTest::check))).isTrue();
    assertThat(check()).isTrue();
  }

  @Test
  void aBlockedCallIsEndedAlsoUnderATimeLimit() {
    cancellation.abandon();
    assertThatThrownBy(
            () ->
                cancellation.during(
                    () -> Cancellation.within(Duration.ofHours(1), CancellationTest::block)))
        .matches(Cancellation::isAbandonment);
  }

  @Test
  void aTimeLimitIsNoAbandonment() {
    assertThatThrownBy(() -> Cancellation.within(Duration.ZERO, CancellationTest::block))
        .hasMessageContaining("time limit of 0 s")
        .matches(failure -> !Cancellation.isAbandonment(failure));
  }

  private static boolean block() {
    var ended = new Semaphore(0);
    try (var unused = Cancellation.current().watch(ended::release)) {
      ended.acquireUninterruptibly();
    }
    return check();
  }

  private static boolean check() {
    Cancellation.current().check();
    return true;
  }
}
