package dev.beamcdc.launcher.config;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import java.util.List;
import java.util.Optional;

/** The first of two channels if a job has reported there, and otherwise the second. */
record EitherChannel(ControlChannel first, ControlChannel second) implements ControlChannel {
  private ControlChannel used() {
    return first.status().isPresent() ? first : second;
  }

  @Override
  public Optional<JobStatus> status() {
    return first.status().or(second::status);
  }

  @Override
  public void publish(JobStatus status) {
    used().publish(status);
  }

  @Override
  public void request(ReloadRequest request) {
    used().request(request);
  }

  @Override
  public List<ReloadRequest> requests() {
    return used().requests();
  }

  @Override
  public void remove(ReloadRequest request) {
    used().remove(request);
  }

  @Override
  public void clear() {
    used().clear();
  }

  @Override
  public void disconnect() {
    first.disconnect();
    second.disconnect();
  }

  @Override
  public String toString() {
    return first.toString();
  }
}
