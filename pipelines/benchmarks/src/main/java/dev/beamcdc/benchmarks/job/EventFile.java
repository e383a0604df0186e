package dev.beamcdc.benchmarks.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamcdc.benchmarks.PlainTypes;
import dev.beamcdc.benchmarks.Table;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A generated file of Debezium's PostgreSQL events: half inserts, four tenths updates and a tenth
 * deletes, with whole old rows, over tables in random order.
 *
 * @param inline whether each event has its schema; if not, the folder's DDL declares the tables
 */
public record EventFile(Path folder, boolean inline) {
  private static final Schema SOURCE =
      Schema.builder()
          .addStringField("version")
          .addStringField("connector")
          .addStringField("name")
          .addInt64Field("ts_ms")
          .addNullableStringField("snapshot")
          .addStringField("db")
          .addNullableStringField("sequence")
          .addNullableInt64Field("ts_us")
          .addNullableInt64Field("ts_ns")
          .addStringField("schema")
          .addStringField("table")
          .addNullableInt64Field("txId")
          .addNullableInt64Field("lsn")
          .addNullableInt64Field("xmin")
          .build();
  private static final long FIRST_MILLIS = 1_750_000_000_000L;
  private static final long FIRST_LSN = 26_000_000;

  public String glob() {
    return folder.toAbsolutePath() + "/*.jsonl";
  }

  Path ddl() {
    return folder.resolve("tables.sql");
  }

  /** Makes the input so many times its file, with links that take no room on the disk. */
  void repeat(int times) throws IOException {
    for (int copy = 1; Files.deleteIfExists(part(copy)) || copy < times; copy++) {
      if (copy < times) {
        Files.createLink(part(copy), part(0));
      }
    }
  }

  List<byte[]> lines() throws IOException {
    return Files.readAllLines(part(0)).stream().map(line -> line.getBytes(UTF_8)).toList();
  }

  public void write(int events, int tables) throws IOException {
    Files.createDirectories(folder);
    Files.write(ddl(), IntStream.range(0, tables).mapToObj(EventFile::createTable).toList());
    Table values = Table.orders(Table.COLUMNS);
    List<List<String>> rows =
        Stream.of(ShopTable.values()).map(it -> rowsAfterId(it, values)).toList();
    List<String> openings = IntStream.range(0, tables).mapToObj(this::opening).toList();
    var random = new Random(1);
    try (Writer out = Files.newBufferedWriter(part(0))) {
      for (int event = 0; event < events; event++) {
        int table = random.nextInt(tables);
        List<String> images = rows.get(table % rows.size());
        char op = "cccccuuuud".charAt(random.nextInt(10));
        String id = "{\"id\":" + (op == 'c' ? event : random.nextInt(event + 1)) + ",";
        String before = op == 'c' ? "null" : id + images.get(random.nextInt(Table.ROWS));
        String after = op == 'd' ? "null" : id + images.get(random.nextInt(Table.ROWS));
        out.write(openings.get(table));
        out.write(
            "{\"before\":"
                + before
                + ",\"after\":"
                + after
                + ",\"source\":"
                + source(table, event));
        out.write(
            ",\"op\":\""
                + op
                + "\",\"ts_ms\":"
                + (FIRST_MILLIS + event)
                + (inline ? "}}\n" : "}\n"));
      }
    }
  }

  private Path part(int number) {
    return folder.resolve("events-" + number + ".jsonl");
  }

  private String opening(int table) {
    Schema row = PlainTypes.of(ShopTable.numbered(table).columns());
    String name = "shop.public." + ShopTable.nameOf(table);
    return inline ? "{\"schema\":" + InlineSchema.of(name, row, SOURCE) + ",\"payload\":" : "";
  }

  private static ObjectNode source(int table, int event) {
    long millis = FIRST_MILLIS + event;
    long lsn = FIRST_LSN + 256L * event;
    return JsonNodeFactory.instance
        .objectNode()
        .put("version", "3.7.1.Final")
        .put("connector", "postgresql")
        .put("name", "shop")
        .put("ts_ms", millis)
        .put("snapshot", "false")
        .put("db", "shop")
        .put("sequence", "[\"" + lsn + "\",\"" + lsn + "\"]")
        .put("ts_us", millis * 1000)
        .put("ts_ns", millis * 1_000_000)
        .put("schema", "public")
        .put("table", ShopTable.nameOf(table))
        .put("txId", event)
        .put("lsn", lsn)
        .putNull("xmin");
  }

  private static List<String> rowsAfterId(ShopTable table, Table values) {
    List<Field> columns = table.columns().stream().skip(1).toList();
    List<String> rows = new ArrayList<>();
    for (List<@Nullable Object> row : values.values()) {
      ObjectNode json = JsonNodeFactory.instance.objectNode();
      columns.forEach(
          it -> json.putPOJO(it.name(), connect(row.get(values.columns().indexOf(it)))));
      rows.add(json.toString().substring(1));
    }
    return rows;
  }

  private static @Nullable Object connect(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.unscaledValue().toByteArray();
    }
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
    return value instanceof LocalDate date ? (Object) date.toEpochDay() : value;
  }

  private static String createTable(int table) {
    return ShopTable.numbered(table).columns().stream()
        .map(
            it ->
                it.name()
                    + " "
                    + it.type().toString().replace("STRING", "TEXT").replace("DOUBLE", "FLOAT8"))
        .collect(
            joining(
                ", ",
                "CREATE TABLE public." + ShopTable.nameOf(table) + " (",
                ", PRIMARY KEY (id));"));
  }
}
