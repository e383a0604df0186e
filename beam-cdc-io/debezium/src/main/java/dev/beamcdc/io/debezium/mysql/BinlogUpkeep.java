package dev.beamcdc.io.debezium.mysql;

import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogUpkeep;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Measures the binlog that a job has yet to pass on. The server keeps nothing else for it. */
record BinlogUpkeep(BinlogFiles files) implements LogUpkeep {
  @Override
  public OptionalLong retainedBytes(Optional<String> position) throws SQLException {
    if (position.isEmpty()) {
      return OptionalLong.empty();
    }
    int colon = position.get().lastIndexOf(':');
    String file = position.get().substring(0, Math.max(colon, 0));
    List<LogOffset> ends =
        files.ends().stream().dropWhile(end -> !end.file().equals(file)).toList();
    if (ends.isEmpty()) {
      return OptionalLong.empty();
    }
    long passed = Long.parseLong(position.get().substring(colon + 1));
    return OptionalLong.of(Math.max(0, ends.stream().mapToLong(LogOffset::offset).sum() - passed));
  }
}
