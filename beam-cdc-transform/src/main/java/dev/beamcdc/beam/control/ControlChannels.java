package dev.beamcdc.beam.control;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * All the places where one job may be found, for a command that does not know where it runs. A
 * place that does not answer holds up a call for a few seconds at most.
 *
 * @param places the nearest first
 */
public record ControlChannels(List<ControlChannel> places) implements ControlChannel {
  private static final long TIMEOUT_SECONDS = 8;

  /** No other place can have a status that is newer by much. */
  private static final Duration FRESH = Duration.ofSeconds(5);

  /**
   * What the places said of the job.
   *
   * @param found the status in each place that has one
   * @param failures one for each place that could not be read
   */
  public record Reading(Map<ControlChannel, JobStatus> found, List<CdcException> failures) {
    public Optional<JobStatus> newest() {
      return found.values().stream().max(comparing(JobStatus::reportedAt));
    }
  }

  public ControlChannels {
    places = List.copyOf(places);
  }

  /** Asks the places in turn, until one has just heard from the running job. */
  public Reading read() {
    return read(false);
  }

  /** Asks every place. */
  public Reading readAll() {
    return read(true);
  }

  private Reading read(boolean all) {
    Map<ControlChannel, JobStatus> found = new LinkedHashMap<>();
    List<CdcException> failures = new ArrayList<>();
    for (ControlChannel place : places) {
      try {
        Optional<JobStatus> status = ask(place, place::status);
        status.ifPresent(it -> found.put(place, it));
        if (!all && status.filter(ControlChannels::isFresh).isPresent()) {
          break;
        }
      } catch (CdcException e) {
        failures.add(e);
      }
    }
    return new Reading(found, failures);
  }

  private static boolean isFresh(JobStatus status) {
    return status.state() == JobStatus.State.RUNNING
        && status.reportedAt().plus(FRESH).isAfter(Instant.now());
  }

  /** The newest. It throws only if none was found and some place could not be read. */
  @Override
  public Optional<JobStatus> status() {
    Reading reading = read();
    if (reading.found().isEmpty() && !reading.failures().isEmpty()) {
      throw reading.failures().get(0);
    }
    return reading.newest();
  }

  @Override
  public void publish(JobStatus status) {
    tellAll(place -> place.publish(status));
  }

  @Override
  public void request(ReloadRequest request) {
    tellAll(place -> place.request(request));
  }

  @Override
  public List<ReloadRequest> requests() {
    return places.stream().flatMap(it -> ask(it, it::requests).stream()).distinct().toList();
  }

  @Override
  public void remove(ReloadRequest request) {
    tellAll(place -> place.remove(request));
  }

  @Override
  public void clear() {
    tellAll(ControlChannel::clear);
  }

  private void tellAll(Consumer<ControlChannel> action) {
    for (ControlChannel place : places) {
      var unused =
          ask(
              place,
              () -> {
                action.accept(place);
                return true;
              });
    }
  }

  private static <T> T ask(ControlChannel place, Supplier<T> question) {
    var answer =
        new FutureTask<>(
            () -> {
              try {
                return question.get();
              } finally {
                place.disconnect();
              }
            });
    var thread = new Thread(answer, "beam-cdc-control");
    thread.setDaemon(true);
    thread.start();
    try {
      return answer.get(TIMEOUT_SECONDS, SECONDS);
    } catch (TimeoutException e) {
      throw new CdcException(
          ErrorCode.SERVER_TIMEOUT, place + " did not answer within " + TIMEOUT_SECONDS + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CdcException(ErrorCode.INTERRUPTED, "interrupted while waiting for " + place);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof CdcException cause) {
        throw new CdcException(cause.code(), place + ": " + cause.getMessage());
      }
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      answer.cancel(true);
    }
  }

  @Override
  public String toString() {
    return places.stream().map(Object::toString).collect(joining(" and "));
  }
}
