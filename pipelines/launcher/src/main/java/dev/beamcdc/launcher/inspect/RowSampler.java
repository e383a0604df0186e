package dev.beamcdc.launcher.inspect;

import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.launcher.privacy.PrivacyCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a database's first rows to the privacy check, one table at a time. */
final class RowSampler implements BrowsableSource.Visitor {
  private final PrivacyCheck privacy;
  private final Map<TableId, TableSchema> unread;
  private Map.@Nullable Entry<TableId, TableSchema> current;

  RowSampler(PrivacyCheck privacy, Map<TableId, TableSchema> tables) {
    this.privacy = privacy;
    this.unread = new HashMap<>(tables);
  }

  /** Returns why some tables could not be read. A job would wait for them, so that is no error. */
  List<String> read(BrowsableSource source, int rows) {
    List<String> failures = new ArrayList<>();
    while (!unread.isEmpty()) {
      int before = unread.size();
      try {
        source.browse(rows, this);
        break;
      } catch (CdcException e) {
        failures.add(String.valueOf(e.getMessage()));
        if (e.code() != ErrorCode.LOCK_CONFLICT || unread.size() == before) {
          break;
        }
      }
    }
    return failures;
  }

  @Override
  public boolean wants(TableId table) {
    if (current != null) {
      privacy.finish(current.getKey(), current.getValue());
    }
    TableSchema schema = unread.remove(table);
    current = schema == null ? null : Map.entry(table, schema);
    return schema != null && privacy.needsRows(table, schema);
  }

  @Override
  public void changes(ChangeBatch batch, boolean inferred) {
    privacy.add(batch);
  }

  /** Whether a row can be captured is not this check's question. */
  @Override
  public void malformed(String cause) {}
}
