package dev.beamcdc.io.iceberg;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;

/** One of a table's data files, with the delete files that apply to it. */
record StoredFile(Table table, FileScanTask task) {
  /** Takes a row that is not deleted. It has the asked columns first, in their order. */
  interface RowVisitor {
    void visit(Record row, int position);
  }

  /** The files of the table's main branch, with their columns' bounds. */
  static List<StoredFile> listOf(Table table) {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      return Streams.stream(tasks).map(task -> new StoredFile(table, task)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  DataFile file() {
    return task.file();
  }

  String location() {
    return file().location();
  }

  /** It changes whenever a row of the file is deleted. */
  Set<String> version() {
    return task.deletes().stream().map(DeleteFile::location).collect(toSet());
  }

  /**
   * Reads the rows that are not deleted.
   *
   * @param rowGroups lets it skip the parts of the file in which no row meets this
   */
  void read(List<Types.NestedField> columns, Expression rowGroups, RowVisitor visitor) {
    List<Types.NestedField> withPosition = new ArrayList<>(columns);
    withPosition.add(MetadataColumns.ROW_POSITION);
    var deletes =
        new GenericDeleteFilter(table.io(), task, table.schema(), new Schema(withPosition));
    ReadBuilder<Record, ?> reader =
        FormatModelRegistry.readBuilder(
            file().format(), Record.class, table.io().newInputFile(file()));
    String names = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (names != null) {
      reader.withNameMapping(NameMappingParser.fromJson(names));
    }
    reader
        .project(deletes.requiredSchema())
        .idToConstant(
            PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant))
        .filter(rowGroups);
    try (CloseableIterable<Record> rows = deletes.filter(reader.build())) {
      rows.forEach(row -> visitor.visit(row, Math.toIntExact((Long) row.get(columns.size()))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The positions that deletion vectors and position deletes name. */
  PositionDeleteIndex deletedPositions() {
    List<DeleteFile> deletes =
        task.deletes().stream().filter(it -> it.content() == FileContent.POSITION_DELETES).toList();
    return new BaseDeleteLoader(table.io()::newInputFile).loadPositionDeletes(deletes, location());
  }

  /** The delete files that serve no other data file. */
  List<DeleteFile> ownDeletes() {
    return task.deletes().stream().filter(ContentFileUtil::isFileScoped).toList();
  }
}
