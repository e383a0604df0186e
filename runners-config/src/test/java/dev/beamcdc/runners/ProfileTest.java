package dev.beamcdc.runners;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasEntry;
import static org.hamcrest.Matchers.hasKey;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.sameInstance;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
  private static final AtomicInteger ATTEMPTS = new AtomicInteger();

  @Test
  void overridesWinOverTheProfile() {
    var options =
        Profile.DIRECT
            .options(2, List.of("--enforceImmutability=true", "--parallelism=5"))
            .as(DirectOptions.class);

    assertThat(options.isEnforceImmutability(), is(true));
    assertThat(options.isEnforceEncodability(), is(false));
    assertThat(options.getTargetParallelism(), is(5));
  }

  @Test
  void theRunnerCannotBeSwappedUnderAProfile() {
    var refusal =
        assertThrows(
            IllegalArgumentException.class,
            () -> Profile.DIRECT.options(1, List.of("--runner=FlinkRunner")));

    assertThat(refusal.getMessage(), containsString("the profile chooses the runner"));
  }

  @Test
  void ownFlinkSettingsLeaveThePortsOnLoopback(@TempDir Path folder) throws IOException {
    Map<String, String> settings = flinkSettings(folder, "restart-strategy.type: fixed-delay");

    assertThat(settings, hasEntry("restart-strategy.type", "fixed-delay"));
    assertThat(settings, hasEntry("rest.bind-address", "127.0.0.1"));
    assertThat(settings, hasEntry("jobmanager.bind-host", "127.0.0.1"));
  }

  @Test
  void sortsGetLimitedMemoryUnlessTheUserSizesIt(@TempDir Path folder) throws IOException {
    String size = "taskmanager.memory.managed.size";
    assertThat(flinkSettings(folder, "a: b"), hasEntry(size, (512 << 20) + " b"));
    assertThat(flinkSettings(folder, size + ": 3 gb"), hasEntry(size, "3 gb"));
    assertThat(
        flinkSettings(folder, "taskmanager.memory.managed.fraction: 0.7"), not(hasKey(size)));
  }

  private static Map<String, String> flinkSettings(Path folder, String own) throws IOException {
    Files.writeString(folder.resolve("config.yaml"), own + "\n");
    var options =
        Profile.FLINK_LOCAL
            .options(1, List.of("--flinkConfDir=" + folder))
            .as(FlinkPipelineOptions.class);
    return GlobalConfiguration.loadConfiguration(options.getFlinkConfDir()).toMap();
  }

  @Test
  void embeddedFlinksShareOneRpcSystem() {
    var unused = Profile.FLINK_LOCAL.options(1, List.of());
    try (RpcSystem first = RpcSystem.load();
        RpcSystem second = RpcSystem.load()) {
      assertThat(first, sameInstance(second));
    }
  }

  @Test
  void flinkShufflesAmongManyTasksAndTriesAFailingStepOnce() {
    Pipeline pipeline = Pipeline.create(Profile.FLINK_LOCAL.options(16, List.of()));
    pipeline.apply(Create.of(1, 2, 3)).apply(Count.globally()).apply(ParDo.of(new Fail()));

    var failure = assertThrows(RuntimeException.class, () -> pipeline.run().waitUntilFinish());

    assertThat(Throwables.getRootCause(failure).toString(), containsString("always fails"));
    assertThat(ATTEMPTS.get(), is(1));
  }

  static class Fail extends DoFn<Long, Void> {
    @ProcessElement
    public void process() {
      ATTEMPTS.incrementAndGet();
      throw new IllegalStateException("always fails");
    }
  }
}
