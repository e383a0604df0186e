package dev.beamcdc.launcher.monitor;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import dev.beamcdc.launcher.config.MetricsSettings;
import dev.beamcdc.launcher.failure.UsageException;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Supplier;

/** Serves {@code /metrics} and {@code /health} over HTTP. */
final class MetricsEndpoint implements AutoCloseable {
  private final HTTPServer server;
  private final String address;

  /** {@code problem} says why the job is not healthy, if it is not. */
  MetricsEndpoint(
      MetricsSettings settings, MultiCollector metrics, Supplier<Optional<String>> problem) {
    var registry = new PrometheusRegistry();
    registry.register(metrics);
    try {
      InetAddress host = InetAddress.getByName(settings.host());
      server =
          HTTPServer.builder()
              .inetAddress(host)
              .port(settings.port())
              .registry(registry)
              // The client's own health check always passes.
              .registerHealthHandler(false)
              .defaultHandler(exchange -> answer(exchange, problem))
              .buildAndStart();
      address = "http://" + HostAndPort.fromParts(host.getHostAddress(), server.getPort());
    } catch (IOException e) {
      throw new UsageException(
          "cannot serve metrics on %s, port %s (%s). Stop what uses it, or change pipeline.metrics"
              .formatted(settings.host(), settings.port(), e.getMessage()));
    }
  }

  String address() {
    return address;
  }

  private static void answer(HttpExchange exchange, Supplier<Optional<String>> problem)
      throws IOException {
    try (exchange) {
      if (exchange.getRequestURI().getPath().equals("/health")) {
        Optional<String> reason = problem.get();
        send(exchange, reason.isPresent() ? HTTP_UNAVAILABLE : HTTP_OK, reason.orElse("ok"));
      } else {
        send(exchange, HTTP_NOT_FOUND, "Ask for /metrics or /health.");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String line) throws IOException {
    byte[] body = (line + "\n").getBytes(UTF_8);
    boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
    if (hasBody) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
