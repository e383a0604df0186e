package dev.beamcdc.io.debezium.mysql;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB's position: the last transaction of each domain, such as {@code 0-1-57,1-2-9}. After a
 * failover, reading starts before some of them. Those have a star until the reader has passed them.
 */
final class MariadbGtids implements Gtids {
  private static final Pattern GTID = Pattern.compile("(\\d+)-(\\d+)-(\\d+)(\\*?)");

  /** A transaction, and whether it still lies ahead in the log. */
  record Gtid(long domain, long server, long sequence, boolean ahead) {
    Gtid withAhead(boolean other) {
      return new Gtid(domain, server, sequence, other);
    }

    boolean isAfter(Gtid other) {
      return Long.compareUnsigned(sequence, other.sequence) > 0;
    }

    @Override
    public String toString() {
      return domain + "-" + server + "-" + Long.toUnsignedString(sequence) + (ahead ? "*" : "");
    }
  }

  private final SortedMap<Long, Gtid> last = new TreeMap<>();

  /** Of several in one domain the last counts, as in the list that begins a binlog file. */
  MariadbGtids(String text) {
    list(text).forEach(gtid -> last.put(gtid.domain(), gtid));
  }

  /** Throws an {@link IllegalArgumentException} if the text is malformed. */
  static List<Gtid> list(String text) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .map(MariadbGtids::parse)
        .toList();
  }

  private static Gtid parse(String text) {
    Matcher parts = GTID.matcher(text);
    checkArgument(parts.matches());
    return new Gtid(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseUnsignedLong(parts.group(3)),
        !parts.group(4).isEmpty());
  }

  Collection<Gtid> all() {
    return last.values();
  }

  @Nullable Gtid in(long domain) {
    return last.get(domain);
  }

  @Override
  public boolean add(String text) {
    // The reader calls this for each transaction, with a text that it has made itself.
    int first = text.indexOf('-');
    int second = text.indexOf('-', first + 1);
    var gtid =
        new Gtid(
            Long.parseLong(text, 0, first, 10),
            Long.parseLong(text, first + 1, second, 10),
            Long.parseUnsignedLong(text, second + 1, text.length(), 10),
            false);
    Gtid own = last.get(gtid.domain());
    if (own == null || !own.ahead() || gtid.isAfter(own)) {
      last.put(gtid.domain(), gtid);
      return true;
    }
    if (gtid.equals(own.withAhead(false))) {
      last.put(gtid.domain(), gtid);
    }
    return false;
  }

  @Override
  public String text() {
    return last.size() == 1
        ? last.values().iterator().next().toString()
        : Joiner.on(',').join(last.values());
  }
}
