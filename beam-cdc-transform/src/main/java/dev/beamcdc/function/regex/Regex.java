package dev.beamcdc.function.regex;

import com.google.common.base.Suppliers;
import dev.beamcdc.function.FromText;
import dev.beamcdc.function.regex.SimplePattern.LiteralText;
import dev.beamcdc.function.regex.SimplePattern.Part;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A Java regex, checked and analysed once. Many threads may share it. */
public final class Regex {
  /** What a function needs from its searches. */
  public enum SearchMode {
    /** The matches, from java.util.regex alone. Tests compare the other two modes with it. */
    PLAIN,
    MATCHES,
    /** Only whether there is a match. */
    EXISTENCE
  }

  private final int groupCount;
  private final List<RegexToken> tokens;
  private final MeteredPattern metered;
  private final Supplier<Supplier<Search>> forMatches;
  private final Supplier<Supplier<Search>> forExistence;

  private Regex(String pattern) {
    this.groupCount = Pattern.compile(pattern).matcher("").groupCount();
    this.tokens = Tokenizer.split(pattern);
    List<RegexToken> shortened = PatternOptimisations.withoutLeadingStar(tokens);
    this.metered = MeteredPattern.of(tokens);
    MeteredPattern meteredShortened =
        shortened.size() == tokens.size() ? metered : MeteredPattern.of(shortened);
    this.forMatches = Suppliers.memoize(() -> fastest(tokens, metered));
    this.forExistence = Suppliers.memoize(() -> fastest(shortened, meteredShortened));
  }

  /**
   * Compiles a pattern that may come from a row. The JDK's error is dropped, since it could quote
   * the pattern.
   */
  @FromText
  static Regex fromRow(String pattern) {
    try {
      return compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new ValueException("the pattern is not a valid regular expression");
    }
  }

  /** A pattern written in a rule. */
  public static Regex fromRule(String pattern) {
    try {
      return compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new ValueException(
          "the pattern is not a valid regular expression: " + e.getDescription());
    }
  }

  private static Regex compile(String pattern) {
    checkLength(pattern);
    try {
      return new Regex(pattern);
    } catch (PatternSyntaxException e) {
      // This is how the JDK reports an overflow in most of its compiler.
      if (!e.getDescription().startsWith("Stack overflow")) {
        throw e;
      }
      return DeepStack.call(() -> new Regex(pattern));
    } catch (StackOverflowError e) {
      return DeepStack.call(() -> new Regex(pattern));
    }
  }

  static void checkLength(String pattern) {
    if (pattern.length() > Limits.REGEX_LENGTH) {
      throw new ValueException(
          "the pattern is past the limit of " + Limits.REGEX_LENGTH + " characters");
    }
  }

  public int groupCount() {
    return groupCount;
  }

  /** The text that this pattern matches, if it is nothing but a literal. */
  public @Nullable String literal() {
    List<Part> parts = SimplePattern.parse(tokens);
    return parts != null && parts.size() == 1 && parts.get(0) instanceof LiteralText only
        ? only.text()
        : null;
  }

  Search newSearch(SearchMode mode) {
    return switch (mode) {
      case PLAIN -> new JdkSearch(metered, groupCount, "");
      case MATCHES -> forMatches.get().get();
      case EXISTENCE -> forExistence.get().get();
    };
  }

  private Supplier<Search> fastest(List<RegexToken> tokens, MeteredPattern fallback) {
    String required = PatternOptimisations.requiredLiteral(tokens);
    List<Part> parts = SimplePattern.parse(tokens);
    if (parts == null) {
      return () -> new JdkSearch(fallback, groupCount, required);
    }
    Prefilter prefilter = Prefilter.of(parts);
    var steps = new Steps(parts, groupCount);
    return () -> new SimplePatternSearch(steps, prefilter, groupCount, required);
  }
}
