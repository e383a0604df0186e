package dev.beamcdc.io.format.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.Events;
import dev.beamcdc.io.transport.SchemaFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredSchemasTest {
  private static String describe(DeclaredTable table) {
    return table.columns().stream()
            .map(
                it ->
                    it.name()
                        + " "
                        + it.type().scalar(table.isMysql())
                        + (it.type().array() ? "[]" : "")
                        + (it.constant() == null ? "" : "=" + it.constant()))
            .toList()
        + " key "
        + table.primaryKey();
  }

  @Test
  void readsAWholePgDump() throws IOException {
    DeclaredSchemas dump = DeclaredSchemas.parse(Events.dump("postgres-shop"));

    assertEquals(
        "[key INT, 颜色 null=ok, price DECIMAL(12, 2)=0, note STRING=it's; \\, n INT=-5,"
            + " day DATE=2020-02-03, sum INT, tags STRING[], ratio DOUBLE=0.0015, index TIMESTAMP(3)]"
            + " key [颜色, key]",
        describe(dump.find(TableId.of("db", "Süd", "Odd; \"one\""))));
    assertEquals(
        "[id INT, at DATE] key [id, at]", describe(dump.find(TableId.parse("public.parts_1"))));
    assertEquals(8, dump.find(TableId.parse("public.vips")).columns().size());
    assertEquals(true, dump.find(TableId.parse("public.orders")).hasFullIdentity());
    assertEquals(DeclaredTable.NONE, dump.find(TableId.of("ghost")));
    assertEquals(DeclaredTable.NONE, dump.find(TableId.parse("other.orders")));
  }

  @Test
  void readsAWholeMariadbDump() throws IOException {
    DeclaredSchemas dump = DeclaredSchemas.parse(Events.dump("mariadb-shop"));

    assertEquals(
        "[key DECIMAL(20, 0), 颜色 STRING=it's; \\, flag BOOLEAN=1, n INT=-5,"
            + " seen TIMESTAMP(3)=0000-00-00 00:00:00, at TIMESTAMP_LTZ(6)] key [颜色, key]",
        describe(dump.find(TableId.of("shop", "odd; `one`"))));
    assertEquals(7, dump.find(TableId.parse("shop.customers")).columns().size());
    assertEquals(DeclaredTable.NONE, dump.find(TableId.of("ghost")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres-shop", "mariadb-shop"})
  void aFileReadsTheSameHoweverItWasSaved(String name, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("dump.sql.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(("\uFEFF" + Events.dump(name).replace("\n", "\r\n\r\n")).getBytes(UTF_8));
    }

    for (String table : List.of("customers", "orders", "products", "odd; `one`", "Odd; \"one\"")) {
      assertEquals(
          describe(DeclaredSchemas.parse(Events.dump(name)).find(TableId.of(table))),
          describe(SchemaFile.read(file.toString()).find(TableId.of(table))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select 1;                                       | there is no CREATE TABLE
          create table t (a int                           | a parenthesis is never closed
          create table t (a text default 'secret          | a quote or comment is never closed
          create table t (a int, primary key (b))         | the key names b
          create table t (a int); create table t (b int)  | table t is defined twice
          create table t (a int) create table u (b int)   | the statement lacks its semicolon
          create table t (a int); alter table t rename a to b | a rename or drop is not followed
          """)
  void aMistakeNamesItsLine(String sql, String cause) {
    assertThat(
        assertThrows(SchemaException.class, () -> DeclaredSchemas.parse(sql)).getMessage(),
        containsString("line 1: " + cause));
  }
}
