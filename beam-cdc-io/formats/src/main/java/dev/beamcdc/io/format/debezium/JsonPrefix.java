package dev.beamcdc.io.format.debezium;

import dev.beamcdc.io.format.Bytes;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sequence of JSON tokens, matched against the start of a text without parsing it. */
final class JsonPrefix {
  final Bytes withoutSpace;
  private final Bytes[] tokens;

  JsonPrefix(String... tokens) {
    this.tokens = Stream.of(tokens).map(Bytes::of).toArray(Bytes[]::new);
    withoutSpace = Bytes.of(String.join("", tokens));
  }

  /** The text after these tokens and any white space, or null if it starts otherwise. */
  @Nullable Bytes skip(Bytes text) {
    int shared = text.sharedLength(withoutSpace);
    if (shared == withoutSpace.length()) {
      return text.skip(shared).stripLeading();
    }
    boolean differsByWord = shared == text.length() || text.array()[text.start() + shared] > ' ';
    return differsByWord ? null : skipWithSpace(text);
  }

  private @Nullable Bytes skipWithSpace(Bytes text) {
    Bytes rest = text.stripLeading();
    for (Bytes token : tokens) {
      if (!rest.startsWith(token)) {
        return null;
      }
      rest = rest.skip(token.length()).stripLeading();
    }
    return rest;
  }
}
