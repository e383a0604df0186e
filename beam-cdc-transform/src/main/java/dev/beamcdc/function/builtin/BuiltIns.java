package dev.beamcdc.function.builtin;

import dev.beamcdc.function.ai.AiFunctions;
import dev.beamcdc.function.mask.KeyedFunctions;
import dev.beamcdc.function.mask.RedactingFunctions;
import dev.beamcdc.function.media.FetchFunctions;
import dev.beamcdc.function.media.FfmpegFunctions;
import java.util.List;

/** The classes that declare built-in functions. */
public final class BuiltIns {
  private BuiltIns() {}

  /** In the order of the reference. */
  public static List<Class<?>> classes() {
    return List.of(
        ArithmeticOperators.class,
        RoundingFunctions.class,
        MathFunctions.class,
        ComparisonOperators.class,
        LogicalOperators.class,
        ConditionalFunctions.class,
        ConversionFunctions.class,
        ClockFunctions.class,
        DateParsingFunctions.class,
        DateFormattingFunctions.class,
        DateArithmeticFunctions.class,
        DatePartFunctions.class,
        StringFunctions.class,
        SubstringFunctions.class,
        SearchFunctions.class,
        TrimFunctions.class,
        Base64Functions.class,
        RadixFunctions.class,
        PatternFunctions.class,
        HashFunctions.class,
        KeyedFunctions.class,
        RedactingFunctions.class,
        JsonFunctions.class,
        JsonEditFunctions.class,
        CollectionFunctions.class,
        LambdaFunctions.class,
        SubscriptOperator.class,
        AiFunctions.class,
        FetchFunctions.class,
        FfmpegFunctions.class);
  }
}
