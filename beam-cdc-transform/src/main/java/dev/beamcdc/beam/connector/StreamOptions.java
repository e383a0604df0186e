package dev.beamcdc.beam.connector;

import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.DefaultValueFactory;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;

/** What the launcher and the connectors of a streaming job tell each other. */
@Hidden
public interface StreamOptions extends PipelineOptions {
  @Description("The same in every run that resumes a job, so that a sink knows its own output.")
  @Default.InstanceFactory(JobName.class)
  String getStreamId();

  void setStreamId(String id);

  @Description("Set by a sink that leaves files for each bundle, and so wants few bundles.")
  @Default.Boolean(false)
  boolean getLongBundlesWanted();

  void setLongBundlesWanted(boolean wanted);

  /** Beam makes up a new name for a job that has none. */
  final class JobName implements DefaultValueFactory<String> {
    @Override
    public String create(PipelineOptions options) {
      return options.getJobName();
    }
  }
}
