package dev.beamcdc.runners;

import dev.beamcdc.annotation.Internal;
import java.util.Collection;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/**
 * Has RocksDB start its manifest anew while that is small. Each checkpoint adds to the manifest and
 * then copies all of it, and by default it grows to a gigabyte. Flink has no setting for this.
 */
@Internal
@SuppressWarnings("deprecation") // Flink 1.20, of the Dataflow build, has only this interface.
public final class ShortManifest
    implements org.apache.flink.contrib.streaming.state.RocksDBOptionsFactory {
  static final String SETTING = "state.backend.rocksdb.options-factory";
  static final long MOST_BYTES = 128 << 10;

  private static final long serialVersionUID = 1;

  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> unused) {
    return options.setMaxManifestFileSize(MOST_BYTES);
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> unused) {
    return options;
  }
}
