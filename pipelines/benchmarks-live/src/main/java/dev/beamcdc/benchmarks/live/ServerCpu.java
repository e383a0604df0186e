package dev.beamcdc.benchmarks.live;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The CPU time of all of a PostgreSQL server's processes, also of those that have ended. */
final class ServerCpu {
  private static final double TICKS_PER_SECOND = 100;

  private final ProcessHandle postmaster;

  ServerCpu(DatabaseServer server) {
    String query = "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)";
    String pid = requireNonNull(server.admin().query(query).get(0).get(0));
    postmaster = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
  }

  double seconds() {
    // A process that ends meanwhile moves its time to the postmaster's.
    while (true) {
      long own = ticks(postmaster);
      long children = postmaster.children().mapToLong(ServerCpu::ticks).sum();
      if (own == ticks(postmaster)) {
        return (own + children) / TICKS_PER_SECOND;
      }
    }
  }

  /** The sum of utime, stime, cutime and cstime. Only Linux tells them: see proc(5). */
  private static long ticks(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      long sum = 0;
      for (int i = 11; i <= 14; i++) {
        sum += Long.parseLong(fields[i]);
      }
      return sum;
    } catch (IOException ended) {
      return 0;
    }
  }
}
