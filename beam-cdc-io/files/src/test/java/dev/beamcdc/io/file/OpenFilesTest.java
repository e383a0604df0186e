package dev.beamcdc.io.file;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.io.file.OutputFolder.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFilesTest {
  @TempDir Path folder;

  private OpenFiles files() {
    return new OpenFiles(
        new OutputFolder(folder.toString(), false), table -> new Staged(table, table));
  }

  @Test
  void theFileThatWasUnusedLongestMakesRoom() throws IOException {
    OpenFiles files = files();
    for (int table = 0; table < 20; table++) {
      files.of("t" + table).write(table);
    }
    files.of("t0").write(0);

    assertTrue(files.hasRoomFor("t5"));
    assertFalse(files.hasRoomFor("new"));
    assertEquals("t1", files.closeOne().tableFolder());
    assertTrue(files.hasRoomFor("new"));
    files.discard();
  }

  @Test
  void aBundleThatFilledTheDiskLeavesNoFile() throws IOException {
    OpenFiles files = files();
    for (String table : List.of("a", "b", "c")) {
      Files.createSymbolicLink(folder.resolve(".beam-cdc-" + table + ".tmp"), Path.of("/dev/full"));
      files.of(table).write('x');
    }

    assertThrows(IOException.class, files::closeOne);
    files.discard();

    assertEquals(List.of(), List.of(folder.toFile().list()));
  }
}
