package dev.beamcdc.runners;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.beam.runners.core.construction.SerializablePipelineOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.reflect.DoFnInvokers;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does on other threads what Beam and embedded Flink do once in a process, and would otherwise do
 * step by step while the first job waits. No job depends on it.
 */
final class FlinkWarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(FlinkWarmUp.class);
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private FlinkWarmUp() {}

  static void start() {
    if (STARTED.getAndSet(true)) {
      return;
    }
    inBackground(
        () ->
            new SerializablePipelineOptions(PipelineOptionsFactory.as(FlinkPipelineOptions.class)));
    var rpc = SharedRpcLoader.loadOn(FlinkWarmUp::startThread);
    inBackground(() -> startAndStopService(rpc.join()).join());
  }

  /** A local service opens no port. */
  private static CompletableFuture<Void> startAndStopService(RpcSystem system) throws Exception {
    return system.localServiceBuilder(new Configuration()).createAndStart().closeAsync();
  }

  /** Beam generates a class for each DoFn, when a task first needs it. */
  static void generateInvokers(Pipeline pipeline) {
    List<DoFn<?, ?>> functions = new ArrayList<>();
    pipeline.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public void visitPrimitiveTransform(TransformHierarchy.Node node) {
            if (node.getTransform() instanceof ParDo.MultiOutput<?, ?> step) {
              functions.add(step.getFn());
            }
          }
        });
    inBackground(() -> functions.stream().map(DoFnInvokers::invokerFor).toList());
  }

  private static void inBackground(Callable<?> work) {
    startThread(
        () -> {
          try {
            work.call();
          } catch (Exception | LinkageError e) {
            // The job meets the same failure, and reports it.
            LOG.debug("A warm-up failed", e);
          }
        });
  }

  /** A new thread inherits the caller's class loader, in which Beam looks for registrars. */
  private static void startThread(Runnable work) {
    var thread = new Thread(work, "beam-cdc-warm-up");
    thread.setDaemon(true);
    thread.start();
  }
}
