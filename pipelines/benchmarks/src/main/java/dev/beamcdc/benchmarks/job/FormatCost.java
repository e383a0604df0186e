package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.benchmarks.CpuTimer;
import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Page;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Origin;
import dev.beamcdc.io.avro.DebeziumAvro;
import dev.beamcdc.io.avro.output.DebeziumAvroOutput;
import dev.beamcdc.io.avro.registry.RegistrySettings;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.ChangeDecoder;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.InputFormat;
import dev.beamcdc.io.format.Message;
import dev.beamcdc.io.format.OutputBuffer;
import dev.beamcdc.io.format.OutputFormat;
import dev.beamcdc.io.format.ReplicaIdentity;
import dev.beamcdc.io.format.debezium.DebeziumJson;
import dev.beamcdc.io.format.debezium.SchemalessDebeziumJson;
import dev.beamcdc.io.sql.DeclaredSchemas;
import dev.beamcdc.io.testdb.RegistryServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** The {@code bin/bench formats} command. */
@Command(name = "formats", description = "Measures decoding and encoding of JSON and Avro events.")
public final class FormatCost implements Callable<Integer> {
  private static final int EVENTS = 10_000;
  private static final CpuTimer TIMER = new CpuTimer(Duration.ofMillis(1500));

  private record Format(String name, InputFormat input, OutputFormat output, List<byte[]> events) {}

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> lines =
        Jvm.OWN.run(List.of("-Xmx1g", "-XX:+UseParallelGC"), FormatCost.class.getName(), List.of());
    page.show("formats", String.join("\n", lines) + "\n");
    return ExitCode.OK;
  }

  /** Prints the table, in a JVM with the usual compilers. */
  public static void main(String[] args) throws IOException {
    try (Scratch scratch = Scratch.create();
        RegistryServer registry = RegistryServer.start()) {
      var plain = new EventFile(scratch.resolve("plain"), false);
      var inline = new EventFile(scratch.resolve("inline"), true);
      plain.write(EVENTS, ShopTable.values().length);
      inline.write(EVENTS, ShopTable.values().length);
      var tables =
          new Declarations(List.of(), DeclaredSchemas.parse(Files.readString(plain.ddl())));
      var json = new DebeziumJson();
      RegistrySettings settings = RegistrySettings.at(registry.url());
      List<Format> formats =
          List.of(
              new Format("schemaless JSON", json, new SchemalessDebeziumJson(), plain.lines()),
              new Format("JSON with inline schemas", json, json, inline.lines()),
              new Format(
                  "Avro",
                  new DebeziumAvro().withRegistry(settings),
                  new DebeziumAvroOutput().withRegistry(settings),
                  new AvroEvents(registry).of(inline.lines())));
      System.out.print(measure(formats, tables));
    }
  }

  private static Grid measure(List<Format> formats, Declarations tables) {
    List<Runnable> passes = new ArrayList<>();
    Set<Set<List<?>>> results = new HashSet<>();
    for (Format format : formats) {
      ChangeDecoder decoder = format.input.newDecoder(ReplicaIdentity.FULL, tables);
      ChangeEncoder encoder = format.output.newEncoder();
      List<ChangeBatch> batches = decode(decoder, format.events);
      List<byte[]> written = new ArrayList<>();
      encode(encoder, batches, message -> written.add(message.bytes().copy().array()));
      results.add(changes(batches));
      results.add(changes(decode(format.input.newDecoder(ReplicaIdentity.FULL, tables), written)));
      passes.add(() -> checkState(!decode(decoder, format.events).isEmpty()));
      passes.add(() -> encode(encoder, batches, message -> {}));
    }
    checkState(
        results.size() == 1 && results.iterator().next().size() == EVENTS,
        "the formats give different changes");
    TIMER.warmUp(passes);
    double[] nanos = TIMER.medians(passes);
    var table = new Grid("format", "bytes read", "decoding, CPU ns", "encoding, CPU ns");
    for (int i = 0; i < formats.size(); i++) {
      table.add(
          formats.get(i).name,
          Grid.count(formats.get(i).events.stream().mapToLong(it -> it.length).sum() / EVENTS),
          Grid.number(nanos[2 * i] / EVENTS),
          Grid.number(nanos[2 * i + 1] / EVENTS));
    }
    return table;
  }

  private static List<ChangeBatch> decode(ChangeDecoder decoder, List<byte[]> events) {
    var batches = new BatchBuffer();
    events.forEach(event -> decoder.decode(Message.of(null, event, Origin.NONE), batches));
    return batches.takeAll();
  }

  private static void encode(
      ChangeEncoder encoder, List<ChangeBatch> batches, Consumer<OutputBuffer> messages) {
    var message = new OutputBuffer();
    try {
      for (ChangeBatch batch : batches) {
        for (int row = 0; row < batch.size(); row++) {
          message.truncate(0);
          encoder.encode(batch, row, message);
          messages.accept(message);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Set<List<?>> changes(List<ChangeBatch> batches) {
    Set<List<?>> changes = new HashSet<>();
    for (ChangeBatch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        changes.add(
            List.of(
                batch.table(),
                batch.position(row),
                batch.operation(row),
                batch.hasBefore(row) ? batch.before().values(row) : List.of(),
                batch.operation(row).hasAfter() ? batch.after().values(row) : List.of()));
      }
    }
    return changes;
  }
}
