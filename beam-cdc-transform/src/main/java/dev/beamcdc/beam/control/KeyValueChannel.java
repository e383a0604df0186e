package dev.beamcdc.beam.control;

import java.util.List;
import java.util.Optional;

/** A channel in a place that keeps one job's texts by name. Later releases use the same names. */
public abstract class KeyValueChannel implements ControlChannel {
  private static final long serialVersionUID = 1;

  static final String STATUS = "status";
  static final String REQUEST = "reload-";

  protected KeyValueChannel() {}

  /** The texts whose names start with this. It creates nothing. */
  protected abstract List<String> find(String prefix);

  /** Adds or replaces a text. A reader sees the old one or the new one. */
  protected abstract void put(String name, String text);

  protected abstract void delete(String name);

  @Override
  public final void publish(JobStatus status) {
    put(STATUS, ControlJson.write(status));
  }

  @Override
  public final Optional<JobStatus> status() {
    return find(STATUS).stream().findFirst().map(ControlJson::readStatus);
  }

  @Override
  public final void request(ReloadRequest request) {
    put(REQUEST + request.id(), ControlJson.write(request));
  }

  @Override
  public final List<ReloadRequest> requests() {
    return find(REQUEST).stream().map(ControlJson::readRequest).toList();
  }

  @Override
  public final void remove(ReloadRequest request) {
    delete(REQUEST + request.id());
  }
}
