package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class GroupCommitTest {
  private static final ChangeBatch CHANGE = Changes.insert(1, NOTES, 1, "a");

  private final BlockingQueue<Integer> groups = new LinkedBlockingQueue<>();

  @Test
  void aStreamsChangeIsCommittedUnaskedAndThoseThatArriveMeanwhileTogether()
      throws InterruptedException {
    var mayReturn = new CountDownLatch(1);
    Consumer<List<ChangeBatch>> slow =
        group -> {
          groups.add(group.size());
          Uninterruptibles.awaitUninterruptibly(mayReturn);
        };
    try (var commits = new GroupCommit(true, slow)) {
      commits.add(CHANGE);
      assertEquals(1, groups.take());
      commits.add(CHANGE);
      commits.add(CHANGE);
      mayReturn.countDown();
      commits.flush();
      assertEquals(List.of(2), List.copyOf(groups));
    }
  }

  @Test
  void aBatchJobsGroupsAreFullButForTheLast() {
    try (var commits = new GroupCommit(false, group -> groups.add(group.size()))) {
      IntStream.range(0, 40_000).forEach(i -> commits.add(CHANGE));
      commits.flush();
    }
    assertEquals(List.of(16_384, 16_384, 7_232), List.copyOf(groups));
  }

  @Test
  void aFailureReachesTheRunnerAndNothingIsWrittenAfterIt() {
    var failure = new ChangeException("refused");
    Consumer<List<ChangeBatch>> failing =
        group -> {
          groups.add(group.size());
          throw failure;
        };
    try (var commits = new GroupCommit(true, failing)) {
      commits.add(CHANGE);
      assertSame(failure, assertThrows(ChangeException.class, commits::flush));
      assertSame(failure, assertThrows(ChangeException.class, () -> commits.add(CHANGE)));
    }
    assertEquals(List.of(1), List.copyOf(groups));
  }
}
