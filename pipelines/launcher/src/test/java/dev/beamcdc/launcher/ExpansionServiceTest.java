package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import dev.beamcdc.beam.SelectProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.beam.model.expansion.v1.ExpansionApi.DiscoverSchemaTransformRequest;
import org.apache.beam.model.expansion.v1.ExpansionApi.ExpansionRequest;
import org.apache.beam.model.expansion.v1.ExpansionApi.ExpansionResponse;
import org.apache.beam.model.expansion.v1.ExpansionServiceGrpc;
import org.apache.beam.model.jobmanagement.v1.ArtifactApi.GetArtifactRequest;
import org.apache.beam.model.jobmanagement.v1.ArtifactApi.ResolveArtifactsRequest;
import org.apache.beam.model.jobmanagement.v1.ArtifactRetrievalServiceGrpc;
import org.apache.beam.model.pipeline.v1.ExternalTransforms.SchemaTransformPayload;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.schemas.transforms.providers.ErrorHandling;
import org.apache.beam.sdk.schemas.utils.YamlUtils;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.construction.PipelineTranslation;
import org.apache.beam.sdk.util.construction.RehydratedComponents;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.beam.vendor.grpc.v1p69p0.com.google.protobuf.ByteString;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.ManagedChannel;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.ManagedChannelBuilder;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.Status;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.StatusRuntimeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asks the launcher's expansion service for the transform as Beam YAML and Python do. */
class ExpansionServiceTest {
  private static final Schema ORDERS =
      Schema.builder().addInt64Field("id").addInt64Field("total").addInt64Field("items").build();
  private static final Schema PRICES =
      Schema.builder().addInt64Field("id").addNullableInt64Field("price").build();

  private static Process service;
  private static Path jar;
  private static int port;
  private static ManagedChannel channel;
  private static Schema configuration;

  @BeforeAll
  static void discover(@TempDir Path folder) throws IOException {
    // Google Cloud's options would look for a metadata server.
    assertThrows(
        ClassNotFoundException.class,
        () -> Class.forName("org.apache.beam.sdk.extensions.gcp.options.GcpOptions"));
    jar = UdfJar.of(folder, UdfJar.CDC_3_2, Captures.EXAMPLES.resolve("udf/src"));
    service =
        Outcome.process("expansion-service", "--port=0", "--jar", jar.toString())
            .redirectErrorStream(true)
            .start();
    String greeting = service.inputReader().readLine();
    assertThat(greeting, startsWith("Listening on 127.0.0.1:"));
    port = Integer.parseInt(greeting.replaceFirst(".*:", ""));
    channel = ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
    configuration =
        SchemaTranslation.schemaFromProto(
            ExpansionServiceGrpc.newBlockingStub(channel)
                .discoverSchemaTransform(DiscoverSchemaTransformRequest.getDefaultInstance())
                .getSchemaTransformConfigsOrThrow(SelectProvider.IDENTIFIER)
                .getConfigSchema());
  }

  @AfterAll
  static void stop() throws InterruptedException {
    service.toHandle().destroy();
    channel.shutdownNow();
    assertThat(service.inputReader().lines().toList(), is(List.of()));
    assertThat(service.waitFor(), is(0));
  }

  /** The {@code config} of the manual's Beam YAML pipeline. */
  private static String manualsConfig() throws IOException {
    String page = Files.readString(Path.of("../../docs/beam-yaml.md"));
    assertThat(page, containsString(SelectProvider.IDENTIFIER));
    return Pattern.compile("(?s)type: CdcSelect\n.*?config:\n(.*?)\n    - ")
        .matcher(page)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1)
        .stripIndent();
  }

  private static Row order(long id, long total, long items) {
    return Row.withSchema(ORDERS).addValues(id, total, items).build();
  }

  private static PCollection<Row> orders(Pipeline pipeline) {
    return pipeline.apply(
        Create.of(order(1, 10, 2), order(2, 10, 0), order(3, 0, 1)).withRowSchema(ORDERS));
  }

  private static ExpansionResponse expand(String config) throws IOException {
    Pipeline caller = Pipeline.create();
    caller.apply(
        PTransform.compose(
            "Orders",
            (PBegin begin) ->
                begin
                    .apply(Impulse.create())
                    .apply(MapElements.into(TypeDescriptors.rows()).via(unused -> order(1, 1, 1)))
                    .setRowSchema(ORDERS)));
    RunnerApi.Pipeline graph = PipelineTranslation.toProto(caller);
    String input =
        Iterables.getOnlyElement(
            graph
                .getComponents()
                .getTransformsOrThrow(graph.getRootTransformIds(0))
                .getOutputsMap()
                .values());
    byte[] row =
        CoderUtils.encodeToByteArray(
            SchemaCoder.of(configuration), YamlUtils.toBeamRow(config, configuration));
    var payload =
        SchemaTransformPayload.newBuilder()
            .setIdentifier(SelectProvider.IDENTIFIER)
            .setConfigurationSchema(SchemaTranslation.schemaToProto(configuration, true))
            .setConfigurationRow(ByteString.copyFrom(row));
    var transform =
        RunnerApi.PTransform.newBuilder()
            .setUniqueName("Prices")
            .putInputs("input", input)
            .setSpec(
                RunnerApi.FunctionSpec.newBuilder()
                    .setUrn("beam:expansion:payload:schematransform:v1")
                    .setPayload(payload.build().toByteString()));
    return ExpansionServiceGrpc.newBlockingStub(channel)
        .expand(
            ExpansionRequest.newBuilder()
                .setComponents(graph.getComponents())
                .setTransform(transform)
                .setNamespace("external")
                .build());
  }

  private static Schema schemaOf(ExpansionResponse response, String output) throws IOException {
    RunnerApi.Components graph = response.getComponents();
    String coder =
        graph
            .getPcollectionsOrThrow(response.getTransform().getOutputsOrThrow(output))
            .getCoderId();
    assertThat(graph.getCodersOrThrow(coder).getSpec().getUrn(), is("beam:coder:row:v1"));
    return ((SchemaCoder<?>) RehydratedComponents.forComponents(graph).getCoder(coder)).getSchema();
  }

  @Test
  void bothOutputsHaveSchemasThatOtherLanguagesRead() throws IOException {
    ExpansionResponse response = expand(manualsConfig());

    assertThat(response.getError(), is(""));
    assertThat(schemaOf(response, "output").getFields(), is(PRICES.getFields()));
    assertThat(
        schemaOf(response, "errors").getFieldNames(),
        is(ErrorHandling.errorSchema(ORDERS).getFieldNames()));
  }

  @Test
  void aJarOfFunctionsIsUsedAndStaged() throws IOException {
    ExpansionResponse response =
        expand(
            """
            projection: format(CAST(id AS INT), 'n%d') AS label
            functions:
              - {name: format, classpath: org.apache.flink.cdc.udf.examples.java.FormatFunctionClass}
            """);

    assertThat(response.getError(), is(""));
    assertThat(schemaOf(response, "output").getFieldNames(), is(List.of("label")));
    var request = ResolveArtifactsRequest.newBuilder();
    response
        .getComponents()
        .getEnvironmentsMap()
        .values()
        .forEach(environment -> request.addAllArtifacts(environment.getDependenciesList()));
    RunnerApi.ArtifactInformation staged =
        resolve(request.build()).stream()
            .filter(file -> file.getTypePayload().toStringUtf8().contains(jar.toString()))
            .findFirst()
            .orElseThrow();
    assertThat(download(staged), is(Files.readAllBytes(jar)));
  }

  private static List<RunnerApi.ArtifactInformation> resolve(ResolveArtifactsRequest request) {
    return ArtifactRetrievalServiceGrpc.newBlockingStub(channel)
        .resolveArtifacts(request)
        .getReplacementsList();
  }

  private static byte[] download(RunnerApi.ArtifactInformation artifact) {
    var bytes = new ByteArrayOutputStream();
    ArtifactRetrievalServiceGrpc.newBlockingStub(channel)
        .getArtifact(GetArtifactRequest.newBuilder().setArtifact(artifact).build())
        .forEachRemaining(chunk -> bytes.writeBytes(chunk.getData().toByteArray()));
    return bytes.toByteArray();
  }

  @Test
  void aFileThatIsNotStagedIsNotServed() throws IOException {
    Path file = Files.writeString(jar.resolveSibling("notes.txt"), "not for the workers");
    var artifact =
        RunnerApi.ArtifactInformation.newBuilder()
            .setTypeUrn("beam:artifact:type:file:v1")
            .setTypePayload(
                RunnerApi.ArtifactFilePayload.newBuilder()
                    .setPath(file.toString())
                    .build()
                    .toByteString());
    RunnerApi.ArtifactInformation resolved =
        resolve(ResolveArtifactsRequest.newBuilder().addArtifacts(artifact).build()).get(0);

    var refusal = assertThrows(StatusRuntimeException.class, () -> download(resolved));

    assertThat(refusal.getStatus().getCode(), is(Status.Code.PERMISSION_DENIED));
  }

  @Test
  void aPortInUseIsAMistake() {
    Outcome outcome = Outcome.of("expansion-service", "--port=" + port);

    assertThat(outcome.status(), is(2));
    assertThat(outcome.err(), containsString("cannot listen on port " + port));
  }

  @Test
  void aKeyedFunctionTakesTheMaskKey() throws IOException {
    String rule = "projection: MASK_ID(id) AS id\n";
    assertThat(expand(rule + "mask_key: " + "k".repeat(32)).getError(), is(""));
    assertThat(expand(rule).getError(), containsString("mask_key"));
    assertThat(expand(rule + "mask_key: short").getError(), containsString("32 characters"));
  }

  @Test
  void aMistakeComesBackWithItsPlace() throws IOException {
    assertThat(
        expand("filter: totl > 0").getError(), stringContainsInOrder("filter:1:1", "'total'"));
    assertThat(expand("time_zone: UTC").getError(), containsString("give a projection"));
    assertThat(
        expand("{filter: f(id), functions: [{name: f, classpath: no.Such}]}").getError(),
        containsString("no.Such is not on"));
  }

  @Test
  void aBadRowGoesToTheErrorOutput() throws IOException {
    Pipeline pipeline = Pipeline.create();
    var transform = new SelectProvider().from(YamlUtils.toBeamRow(manualsConfig(), configuration));

    PCollectionRowTuple outputs =
        PCollectionRowTuple.of("input", orders(pipeline)).apply(transform);

    PAssert.that(outputs.get("output"))
        .containsInAnyOrder(Row.withSchema(PRICES).addValues(1L, 5L).build());
    PAssert.that(outputs.get("errors"))
        .containsInAnyOrder(
            Row.withSchema(ErrorHandling.errorSchema(ORDERS))
                .addValues(order(2, 10, 0), "column price failed on a row: /: division by zero")
                .build());
    pipeline.run().waitUntilFinish();
  }
}
