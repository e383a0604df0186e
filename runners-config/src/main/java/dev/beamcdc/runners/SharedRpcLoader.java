package dev.beamcdc.runners;

import dev.beamcdc.annotation.Internal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.exceptions.RpcLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Gives every embedded Flink of this process the same RPC system, loaded ahead of time. On its own,
 * Flink unpacks Pekko and loads its classes anew for each job, while the job waits. Flink finds
 * this class as a service, and turns to its own loader unless {@link #loadOn} was called.
 */
@Internal
public final class SharedRpcLoader implements RpcSystemLoader {
  private static volatile @Nullable CompletableFuture<RpcSystem> shared;

  /** Only the first call loads anything. */
  static synchronized CompletableFuture<RpcSystem> loadOn(Executor executor) {
    CompletableFuture<RpcSystem> system = shared;
    if (system == null) {
      system = startLoading(executor);
      shared = system;
    }
    return system;
  }

  private static CompletableFuture<RpcSystem> startLoading(Executor executor) {
    try {
      var unpacked = new CompletableFuture<RpcSystem>();
      Path folder = FlinkConfigFolder.folderUntilExit(unpacked);
      return unpacked.completeAsync(() -> unpackInto(folder), executor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RpcSystem unpackInto(Path folder) {
    RpcSystemLoader flinks =
        ServiceLoader.load(RpcSystemLoader.class).stream()
            .filter(provider -> provider.type() != SharedRpcLoader.class)
            .map(ServiceLoader.Provider::get)
            .min(Comparator.comparingInt(RpcSystemLoader::getLoadPriority))
            .orElseThrow();
    return new KeptOpen(
        flinks.loadRpcSystem(new Configuration().set(CoreOptions.TMP_DIRS, folder.toString())));
  }

  /** Flink asks the lowest first, and its own is 0. */
  @Override
  public int getLoadPriority() {
    return -1;
  }

  @Override
  public RpcSystem loadRpcSystem(Configuration unused) {
    CompletableFuture<RpcSystem> system = shared;
    if (system == null) {
      throw new RpcLoaderException("this process shares no RPC system");
    }
    return system.join();
  }

  /** It has the interface's own {@code close}, which does nothing. */
  private record KeptOpen(RpcSystem system) implements RpcSystem {
    @Override
    public RpcServiceBuilder localServiceBuilder(Configuration settings) {
      return system.localServiceBuilder(settings);
    }

    @Override
    public RpcServiceBuilder remoteServiceBuilder(
        Configuration settings, @Nullable String address, String ports) {
      return system.remoteServiceBuilder(settings, address, ports);
    }

    @Override
    public String getRpcUrl(
        String host,
        int port,
        String endpoint,
        AddressResolution resolution,
        Configuration settings)
        throws UnknownHostException {
      return system.getRpcUrl(host, port, endpoint, resolution, settings);
    }

    @Override
    public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) throws Exception {
      return system.getInetSocketAddressFromRpcUrl(url);
    }

    @Override
    public long getMaximumMessageSizeInBytes(Configuration settings) {
      return system.getMaximumMessageSizeInBytes(settings);
    }
  }
}
