package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.SchemaEncoding;
import dev.beamcdc.change.rule.TableOutput;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.Rename;
import java.util.List;
import java.util.Set;

/**
 * A {@link CaptureProgress} as bytes, in the checkpoint's format version 3. Version 2 has no counts
 * of loaded rows and no requests, and ends before its renames if there are none.
 */
public final class ProgressEncoding {
  private static final byte STREAMING = 0;
  private static final byte DUE = 1;
  private static final byte LOADING = 2;

  private ProgressEncoding() {}

  public static byte[] encode(CaptureProgress progress) {
    var out = new ByteWriter();
    out.writeOptional(progress.restart(), offset -> write(out, offset));
    LogPosition last = progress.last();
    List.of(last.major(), last.minor(), last.row(), progress.epoch()).forEach(out::writeLong);
    out.writeAll(progress.tables(), table -> write(out, table));
    out.writeAll(progress.formerTables(), table -> SchemaEncoding.writeNames(out, table.parts()));
    out.writeAll(progress.allowed(), table -> SchemaEncoding.writeNames(out, table.parts()));
    out.writeLong(progress.watermark());
    out.writeOptional(progress.scopeOfVersion1(), scope -> SchemaEncoding.writeNames(out, scope));
    out.writeAll(progress.renames(), rename -> write(out, rename));
    SchemaEncoding.writeNames(out, progress.requests());
    return out.toArray();
  }

  public static CaptureProgress decode(int version, byte[] bytes) {
    var in = new ByteReader(bytes);
    return new CaptureProgress(
        in.readOptional(
            () -> new LogOffset(in.readText(), in.readText(), in.readLong(), in.readText())),
        new LogPosition(in.readLong(), in.readLong(), in.readLong()),
        in.readLong(),
        in.readAll(() -> readTable(version, in)),
        in.readAll(() -> new TableId(SchemaEncoding.readNames(in))),
        Set.copyOf(in.readAll(() -> new TableId(SchemaEncoding.readNames(in)))),
        in.readLong(),
        in.readOptional(() -> SchemaEncoding.readNames(in)),
        in.isAtEnd() ? List.of() : in.readAll(() -> readRename(in)),
        version == 2 ? List.of() : SchemaEncoding.readNames(in));
  }

  private static void write(ByteWriter out, Rename rename) {
    SchemaEncoding.writeNames(out, rename.from());
    SchemaEncoding.writeNames(out, rename.to());
  }

  private static Rename readRename(ByteReader in) {
    return new Rename(SchemaEncoding.readNames(in), SchemaEncoding.readNames(in));
  }

  private static void write(ByteWriter out, LogOffset offset) {
    out.writeText(offset.log());
    out.writeText(offset.file());
    out.writeLong(offset.offset());
    out.writeText(offset.gtids());
  }

  private static void write(ByteWriter out, TableProgress table) {
    SchemaEncoding.writeNames(out, table.id().parts());
    write(out, table.phase());
    out.writeLong(table.epoch());
    out.writeLong(table.fingerprint());
    out.writeText(table.definition());
    SchemaEncoding.writeNames(out, table.columns());
    SchemaEncoding.writeNames(out, table.formerColumns());
    out.writeAll(table.outputs(), output -> write(out, output));
    out.writeLong(table.loadedRows());
  }

  private static TableProgress readTable(int version, ByteReader in) {
    return new TableProgress(
        new TableId(SchemaEncoding.readNames(in)),
        readPhase(in),
        in.readLong(),
        in.readLong(),
        in.readText(),
        SchemaEncoding.readNames(in),
        SchemaEncoding.readNames(in),
        in.readAll(() -> readOutput(in)),
        version == 2 ? 0 : in.readLong());
  }

  private static void write(ByteWriter out, TableOutput output) {
    SchemaEncoding.write(out, output.schema());
    SchemaEncoding.write(out, output.key());
    out.writeBoolean(output.callsRemotely());
    out.writeBoolean(output.needsWholeRows());
  }

  private static TableOutput readOutput(ByteReader in) {
    return new TableOutput(
        SchemaEncoding.read(in),
        SchemaEncoding.readKeyDerivation(in),
        in.readBoolean(),
        in.readBoolean());
  }

  private static void write(ByteWriter out, Phase phase) {
    if (phase instanceof Phase.Streaming streaming) {
      out.writeByte(STREAMING);
      out.writeLong(streaming.loadEpoch());
      out.writeOptional(streaming.stale(), out::writeText);
    } else if (phase instanceof Phase.Due due) {
      out.writeByte(DUE);
      out.writeText(due.reason());
      out.writeBoolean(due.suspended());
    } else if (phase instanceof Phase.Loading loading) {
      out.writeByte(LOADING);
      out.writeLong(loading.firstEpoch());
      out.writeBoolean(loading.inOnePiece());
      out.writeAll(
          loading.remaining(),
          range -> {
            SchemaEncoding.writeNames(out, range.after());
            SchemaEncoding.writeNames(out, range.upTo());
          });
      out.writeOptional(loading.again(), out::writeText);
    }
  }

  private static Phase readPhase(ByteReader in) {
    return switch (in.readByte()) {
      case STREAMING -> new Phase.Streaming(in.readLong(), in.readOptional(in::readText));
      case DUE -> new Phase.Due(in.readText(), in.readBoolean());
      case LOADING ->
          new Phase.Loading(
              in.readLong(),
              in.readBoolean(),
              in.readAll(
                  () -> new KeyRange(SchemaEncoding.readNames(in), SchemaEncoding.readNames(in))),
              in.readOptional(in::readText));
      default -> throw new CaptureException(ErrorCode.UNUSABLE_STATE, "the checkpoint is damaged");
    };
  }
}
