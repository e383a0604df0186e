package dev.beamcdc.io.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReaderLagTest {
  private static final TopicPartition A = new TopicPartition("t", 0);
  private static final TopicPartition B = new TopicPartition("t", 1);

  private long now = 1_000_000;
  private final ReaderLag lag = new ReaderLag(() -> now);

  @BeforeEach
  void assign() {
    lag.assign(Set.of(A, B));
  }

  private void pollAfter(long millis, TopicPartition... drained) {
    now += millis;
    lag.asksKafka(false);
    for (TopicPartition partition : drained) {
      lag.drained(partition, now);
    }
  }

  private String report() {
    return lag.report().lag().toSeconds() + " " + lag.report().waitingFor().orElse("-");
  }

  @Test
  void aRecordCountsUntilTheCheckpointAfterItIsComplete() {
    lag.read(A, now - 2_000);
    Runnable first = lag.checkpoint();
    lag.read(A, now);
    lag.checkpoint();
    pollAfter(6_000, A, B);
    assertThat(report(), is("8 the sink"));

    first.run();
    assertThat(report(), is("6 the sink"));

    lag.checkpoint().run();
    assertThat(report(), is("0 -"));
  }

  @Test
  void aPartitionThatIsBehindCountsAlthoughAllThatWasReadIsWritten() {
    lag.read(B, now - 60_000);
    lag.checkpoint().run();
    pollAfter(1_000, A);
    assertThat(report(), is("61 a backlog in Kafka to be read"));

    pollAfter(1_000, A, B);
    assertThat(report(), is("0 -"));
  }

  @Test
  void aReaderThatIsHeldUpSaysByWhom() {
    pollAfter(0, A, B);
    now += 10_000;
    assertThat(report(), is("10 the sink"));

    lag.asksKafka(true);
    now += 10_000;
    assertThat(report(), is("20 the Kafka cluster"));
  }

  @Test
  void aMissingOrFutureTimestampCountsFromTheReading() {
    lag.read(A, -1);
    lag.read(B, now + 3_600_000);
    pollAfter(2_000, A, B);
    assertThat(report(), is("2 -"));
  }
}
