package dev.beamcdc.io.format.debezium;

import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.codec.PositionJson;
import dev.beamcdc.io.format.json.JsonOutput;
import dev.beamcdc.io.format.json.Literal;
import java.io.IOException;
import java.util.List;

/** Writes a comma and then the bytes of {@link EventExtension#write}, without a generator. */
final class ExtensionWriter {
  private static final Literal START = Literal.of(",\"" + EventExtension.NAME + "\":{\"phase\":\"");
  private static final Literal POSITION = Literal.of("\",\"position\":[");
  private static final Literal ORIGIN = Literal.of("],\"origin\":");
  private static final Literal OFFSET = Literal.of(",\"offset\":");
  private static final Literal LINE = Literal.of(",\"line\":");

  private final JsonOutput out;
  private String latestOrigin = "";
  private Literal latestOriginJson = Literal.of("\"\"");

  ExtensionWriter(JsonOutput out) {
    this.out = out;
  }

  void write(EventExtension extension) throws IOException {
    writePosition(extension.position());
    if (extension.before() != BeforeImage.NONE && extension.before() != BeforeImage.KNOWN) {
      out.ascii(",\"before\":");
      out.string(extension.before().name());
    }
    Provenance provenance = extension.provenance();
    if (provenance != null) {
      writeNames(",\"source_table\":", provenance.table().parts());
      writeNames(",\"source_key\":", provenance.key());
    }
    writeNames(",\"absent_before\":", extension.absentBefore());
    writeNames(",\"absent_after\":", extension.absentAfter());
    out.write('}');
  }

  private void writePosition(Position position) throws IOException {
    out.write(START);
    out.ascii(position.phase().name());
    out.write(POSITION);
    long[] numbers = PositionJson.numbers(position);
    for (int i = 0; i < numbers.length; i++) {
      if (i > 0) {
        out.write(',');
      }
      out.number(numbers[i]);
    }
    out.write(ORIGIN);
    writeOrigin(position.origin().name());
    out.write(OFFSET);
    out.number(position.origin().offset());
    out.write(LINE);
    out.number(position.origin().line());
  }

  /** A file's name is long, and its events come one after another. */
  private void writeOrigin(String name) throws IOException {
    if (name.equals(latestOrigin)) {
      out.write(latestOriginJson);
    } else {
      int start = out.size();
      out.string(name);
      latestOrigin = name;
      latestOriginJson = Literal.of(out.bytes().skip(start));
    }
  }

  private void writeNames(String member, List<String> names) throws IOException {
    if (!names.isEmpty()) {
      out.ascii(member);
      for (int i = 0; i < names.size(); i++) {
        out.write(i == 0 ? '[' : ',');
        out.string(names.get(i));
      }
      out.write(']');
    }
  }
}
