package dev.beamcdc.beam.connector;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.util.SerializableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Carries an {@code UnboundedSource}'s settings to the workers among the pipeline's options. Flink
 * stores a source in its checkpoints and resumes with that copy, so a password in the source would
 * lie on disk, and a new one would be ignored. The source keeps only a number.
 */
public final class SecretSettings {
  private SecretSettings() {}

  /** Not for users to set. */
  public interface Options extends PipelineOptions {
    /** Flink's web pages show every option, except those with "secret" in their name. */
    @Hidden
    @Nullable List<String> getBeamCdcSecrets();

    void setBeamCdcSecrets(List<String> encoded);
  }

  /** Returns the number that finds the settings again. */
  public static int add(PipelineOptions options, Serializable settings) {
    List<String> all = new ArrayList<>(all(options));
    all.add(Base64.getEncoder().encodeToString(SerializableUtils.serializeToByteArray(settings)));
    options.as(Options.class).setBeamCdcSecrets(all);
    return all.size() - 1;
  }

  public static <T> T get(PipelineOptions options, int number, Class<T> type) {
    List<String> all = all(options);
    checkState(number < all.size(), "run the pipeline with the options that it was created with");
    byte[] bytes = Base64.getDecoder().decode(all.get(number));
    return type.cast(SerializableUtils.deserializeFromByteArray(bytes, "settings"));
  }

  private static List<String> all(PipelineOptions options) {
    return requireNonNullElse(options.as(Options.class).getBeamCdcSecrets(), List.of());
  }
}
