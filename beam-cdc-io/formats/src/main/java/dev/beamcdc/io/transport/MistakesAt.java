package dev.beamcdc.io.transport;

import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlSink;
import dev.beamcdc.beam.sink.KeyedSink;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import dev.beamcdc.syntax.yaml.YamlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;

/**
 * Reports a path or a topic that a transform refuses as a mistake in the pipeline file. A factory
 * cannot, as Beam's file systems are known only once there is a pipeline.
 */
public final class MistakesAt<InputT extends PInput, OutputT extends POutput>
    extends PTransform<InputT, OutputT> implements BrowsableSource, KeyedSink, ControlSink {
  private final YamlText value;
  private final PTransform<InputT, OutputT> transform;

  public MistakesAt(YamlText value, PTransform<InputT, OutputT> transform) {
    this.value = value;
    this.transform = transform;
  }

  @Override
  public OutputT expand(InputT input) {
    try {
      return transform.expand(input);
    } catch (ChangeException e) {
      throw value.refusal(e.getMessage());
    }
  }

  @Override
  public boolean browse(int limit, Visitor visitor) {
    if (!(transform instanceof BrowsableSource source)) {
      throw value.refusal("only run can read this source");
    }
    try {
      return source.browse(limit, visitor);
    } catch (ChangeException e) {
      throw value.refusal(e.getMessage());
    }
  }

  @Override
  public boolean isKeyed() {
    return transform instanceof KeyedSink sink && sink.isKeyed();
  }

  @Override
  public List<String> placesWithOldRows(Set<TableId> tables) {
    try {
      return transform instanceof KeyedSink sink ? sink.placesWithOldRows(tables) : List.of();
    } catch (ChangeException e) {
      throw value.refusal(e.getMessage());
    }
  }

  @Override
  public Optional<ControlChannel> control(String job) {
    return transform instanceof ControlSink sink ? sink.control(job) : Optional.empty();
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.delegate(transform);
  }
}
