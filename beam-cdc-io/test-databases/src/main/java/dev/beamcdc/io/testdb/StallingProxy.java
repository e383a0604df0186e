package dev.beamcdc.io.testdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Forwards a loopback port to another until it is told to stop. A stalled connection stays open,
 * and neither end hears from the other again, not even that it has closed.
 */
public final class StallingProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int target;
  private final List<Link> links = new CopyOnWriteArrayList<>();
  private volatile boolean stalled;
  private volatile CompletableFuture<Boolean> thawed = CompletableFuture.completedFuture(true);
  private volatile Consumer<String> watcher = request -> {};
  private volatile Predicate<String> unanswered = request -> false;
  private volatile Trigger trigger = new Trigger(request -> false, false);

  private static final class Trigger {
    final Predicate<String> request;
    final boolean stallsAll;
    final CompletableFuture<Boolean> fired = new CompletableFuture<>();

    Trigger(Predicate<String> request, boolean stallsAll) {
      this.request = request;
      this.stallsAll = stallsAll;
    }
  }

  public StallingProxy(int target) {
    this.target = target;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Acts as a stalled server: it takes connections, and answers none. */
  public void stall() {
    stalled = true;
    links.forEach(link -> link.dead = true);
  }

  /** Stalls at the first request that matches, read as Latin-1. The server does not get it. */
  public CompletableFuture<?> stallAt(Predicate<String> request) {
    trigger = new Trigger(request, true);
    return trigger.fired;
  }

  /** The same for that request's connection alone, as when a firewall forgets it. */
  public CompletableFuture<?> stallOneAt(Predicate<String> request) {
    trigger = new Trigger(request, false);
    return trigger.fired;
  }

  /** Stalls every connection that carries such a request. */
  public void stallEachAt(Predicate<String> request) {
    unanswered = request;
  }

  /** Forwards new connections again. */
  public void resume() {
    stalled = false;
    unanswered = request -> false;
  }

  /** Acts as a suspended server: what is sent either way arrives only after {@link #thaw}. */
  public void freeze() {
    thawed = new CompletableFuture<>();
  }

  public void thaw() {
    thawed.complete(true);
  }

  /** Shows the watcher all that clients send, read as Latin-1, on their connections' threads. */
  public void watch(Consumer<String> watcher) {
    this.watcher = watcher;
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Link link;
      try {
        link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), target));
      } catch (ConnectException serverIsDown) {
        client.close();
        continue;
      }
      links.add(link);
      if (stalled) {
        link.dead = true;
      }
      inBackground(() -> link.forward(link.client, link.server, true));
      inBackground(() -> link.forward(link.server, link.client, false));
    }
  }

  private final class Link {
    final Socket client;
    final Socket server;
    volatile boolean dead;

    Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void forward(Socket from, Socket to, boolean requests) throws IOException {
      byte[] buffer = new byte[65_536];
      try {
        to.setTcpNoDelay(true);
        for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
          if (requests) {
            inspect(new String(buffer, 0, size, ISO_8859_1));
          }
          thawed.join();
          if (dead) {
            return;
          }
          to.getOutputStream().write(buffer, 0, size);
        }
      } finally {
        if (!dead) {
          close();
        }
      }
    }

    private void inspect(String request) {
      watcher.accept(request);
      if (unanswered.test(request)) {
        dead = true;
      }
      Trigger armed = trigger;
      if (armed.request.test(request) && armed.fired.complete(true)) {
        dead = true;
        if (armed.stallsAll) {
          stall();
        }
      }
    }

    void close() throws IOException {
      links.remove(this);
      client.close();
      server.close();
    }
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static void inBackground(SocketWork work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    thaw();
    listener.close();
    for (Link link : links) {
      link.close();
    }
  }
}
