package dev.beamcdc.benchmarks.job;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.benchmarks.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The job of {@link RulesJob} on schemaless events, as one query in DuckDB. It names only the
 * members that it needs. Joining each event from its rows' texts was quicker than one to_json, than
 * COPY's own JSON format, and than a COPY for each table.
 */
public final class DuckDbJob {
  private static final String ROW =
      """
      STRUCT(id BIGINT, customer_id BIGINT, quantity INT, unit_price DOUBLE, amount VARCHAR, tax VARCHAR,
        status VARCHAR, country VARCHAR, name VARCHAR, email VARCHAR, created_at BIGINT, order_date INT,
        payload VARCHAR)""";

  /** The amounts are never negative, which spares DuckDB the sign of Debezium's base64. */
  private static final String CENTS =
      "CREATE MACRO cents(text) AS from_base64(text)::BIT::INT::DECIMAL(10, 0) * 0.01";

  private static final String QUERY =
      """
      COPY (
        SELECT %s
        FROM (
          SELECT *, %s IS TRUE AS old_passes, %s IS TRUE AS new_passes
          FROM read_json('%s', format = 'newline_delimited', columns = {
            before: '%s', after: '%5$s', source: 'STRUCT("table" VARCHAR, ts_ms BIGINT, lsn BIGINT)'}))
        WHERE old_passes OR new_passes)
      TO '%s' (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')""";

  private static final String EVENT =
      """
      concat(
        '{"before":', CASE WHEN old_passes THEN %s ELSE 'null' END,
        ',"after":', CASE WHEN new_passes THEN %s ELSE 'null' END,
        ',"source":', to_json(source)::VARCHAR,
        ',"op":"', CASE WHEN old_passes AND new_passes THEN 'u' WHEN new_passes THEN 'c' ELSE 'd' END, '"}')""";

  private DuckDbJob() {}

  public static void main(String[] args) throws IOException, SQLException {
    FileJob job = FileJob.parse(args);
    String query =
        QUERY.formatted(
            EVENT.formatted(byTable(it -> row(it, "before")), byTable(it -> row(it, "after"))),
            byTable(it -> "before." + it.filter),
            byTable(it -> "after." + it.filter),
            job.input().glob().replace("'", "''"),
            ROW,
            Files.createDirectories(job.output())
                .resolve("events.jsonl")
                .toString()
                .replace("'", "''"));
    try (Connection connection = DuckDb.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(CENTS);
      statement.execute(query);
    }
    FileJob.finish();
  }

  private static String byTable(Function<ShopTable, String> expression) {
    return Stream.iterate(0, table -> table + 1)
        .limit(ShopTable.values().length)
        .map(
            it ->
                "WHEN '%s' THEN %s"
                    .formatted(ShopTable.nameOf(it), expression.apply(ShopTable.numbered(it))))
        .collect(joining(" ", "CASE source.\"table\" ", " END"));
  }

  private static String row(ShopTable table, String image) {
    String projection =
        switch (table) {
          case ORDERS ->
              """
              {id: @id, customer_id: @customer_id, gross: @quantity * @unit_price,
               total: cents(@amount) + cents(@tax), country: upper(@country), status: @status,
               created_at: epoch_ms(@created_at), payload: @payload}""";
          case CUSTOMERS ->
              "{id: @id, name: trim(@name), email: substring(@email, 1, 5) || '***', country: @country}";
          case PAYMENTS ->
              """
              {id: @id, amount: cents(@amount), order_date: DATE '1970-01-01' + @order_date,
               tier: CASE WHEN cents(@amount) > 500 THEN 'top' WHEN cents(@amount) > 100 THEN 'mid' ELSE 'min' END}""";
        };
    return "to_json(" + projection.replace("@", image + ".") + ")::VARCHAR";
  }
}
