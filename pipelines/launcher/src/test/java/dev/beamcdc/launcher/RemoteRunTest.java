package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.change.ChangeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The decisions around a remote job, without running one. */
class RemoteRunTest {
  private static RemoteFailure reported(Throwable cause) {
    return RemoteFailure.parse(Throwables.getStackTraceAsString(new RuntimeException(cause)));
  }

  @Test
  void aBadEventEndsTheJobWithItsWholeMessage() {
    RemoteFailure failure = reported(new ChangeException("no column 'a'\n  a + 1\n  ^"));

    assertThat(failure.getMessage(), is("no column 'a'\n  a + 1\n  ^"));
    assertThat(failure.mayPass(), is(false));
  }

  @Test
  void anOutageOrALostWorkerIsLeftToTheRunner() {
    RemoteFailure lost = reported(new IOException("the worker is gone"));

    assertThat(lost.getMessage(), is("java.io.IOException: the worker is gone"));
    assertThat(lost.mayPass(), is(true));
    assertThat(reported(new OutageException("down")).mayPass(), is(true));
  }

  @Test
  void aWorkerMustSeeTheFoldersThatTheLauncherMade(@TempDir Path folder) {
    Path letters = folder.resolve("a/letters");
    var worker = new WorkerOutput.RequireFolders(List.of(letters.toString()));
    assertThat(
        assertThrows(ChangeException.class, worker::look).getMessage(),
        containsString("must be mounted on every node"));

    new WorkerOutput(Optional.empty(), Optional.of(letters), false).makeFolders();

    worker.look();
  }
}
