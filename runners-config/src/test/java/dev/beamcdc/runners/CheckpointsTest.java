package dev.beamcdc.runners;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
  @Test
  void theLaterOfCheckpointsFromOneSecondIsTheLatest(@TempDir Path folder) throws IOException {
    var checkpoints = new Checkpoints(folder);
    Path run = checkpoints.newRun();
    for (String name : List.of("chk-8", "chk-9", "chk-10", "chk-11", "chk-100", "savepoint-a-b")) {
      Path checkpoint = Files.createDirectory(run.resolve(name));
      Path metadata = Files.createFile(checkpoint.resolve(CheckpointMetadata.FILE));
      Files.setLastModifiedTime(metadata, FileTime.fromMillis(1000));
      assertThat(checkpoints.latest(), is(Optional.of(checkpoint)));
    }
  }
}
