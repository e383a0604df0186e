package dev.beamcdc.launcher;

import static java.util.Objects.requireNonNullElse;

import dev.beamcdc.runners.Profile;
import org.apache.beam.sdk.util.ReleaseInfo;
import picocli.CommandLine.IVersionProvider;

/** What {@code --version} prints. */
final class Versions implements IVersionProvider {
  @Override
  public String[] getVersion() {
    // Both come from the jar's manifest. Only a build by bin/beam-cdc or bin/dist knows the commit.
    Package launcher = Versions.class.getPackage();
    String version = requireNonNullElse(launcher.getSpecificationVersion(), "(not built as a jar)");
    String commit = requireNonNullElse(launcher.getImplementationVersion(), "");
    return new String[] {
      "Beam CDC " + version + (commit.isEmpty() ? "" : " (commit " + commit + ")"),
      "Apache Beam " + ReleaseInfo.getReleaseInfo().getVersion(),
      "Apache Flink " + Profile.flinkVersion(),
      "Java " + Runtime.version() + " (" + System.getProperty("java.vendor") + ")"
    };
  }
}
