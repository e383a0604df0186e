package dev.beamcdc.function.builtin;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.time.Epochs;
import dev.beamcdc.function.time.WallClock;
import dev.beamcdc.function.time.Zone;
import dev.beamcdc.types.DataType;

@Section("Dates and times")
final class ClockFunctions {
  private ClockFunctions() {}

  @SqlFunction(
      name = "CURRENT_TIMESTAMP",
      notation = Notation.BARE,
      volatility = Volatility.VOLATILE,
      returns = "TIMESTAMP_LTZ(3)",
      description = "The present instant. All clock functions see the same one within an event.",
      examples = "CURRENT_TIMESTAMP => \"2024-02-29T23:05:09.123Z\"")
  static Term currentTimestamp(Binding call) {
    return call.now();
  }

  // Not a synonym of CURRENT_TIMESTAMP: without parentheses it would hide a column "now".
  @SqlFunction(
      name = "NOW",
      volatility = Volatility.VOLATILE,
      returns = "TIMESTAMP_LTZ(3)",
      description = "The same as CURRENT_TIMESTAMP.",
      examples = "NOW() => \"2024-02-29T23:05:09.123Z\"")
  static Term now(Binding call) {
    return call.now();
  }

  @SqlFunction(
      name = "LOCALTIMESTAMP",
      notation = Notation.BARE,
      volatility = Volatility.VOLATILE,
      returns = "TIMESTAMP(3)",
      description = "The present date and time in the pipeline's zone.",
      examples = "LOCALTIMESTAMP => \"2024-02-29T23:05:09.123\"")
  static Term localTimestamp(Binding call) {
    return converting(call).cast(call.now(), DataType.timestamp(3));
  }

  @SqlFunction(
      name = {"LOCALTIME", "CURRENT_TIME"},
      notation = Notation.BARE,
      volatility = Volatility.VOLATILE,
      returns = "TIME(0)",
      description = "The present time of day in the pipeline's zone.",
      examples = "LOCALTIME => \"23:05:09\"")
  static Term localTime(Binding call) {
    return converting(call).cast(call.now(), DataType.time(0));
  }

  @SqlFunction(
      name = "CURRENT_DATE",
      notation = Notation.BARE,
      volatility = Volatility.VOLATILE,
      returns = "DATE",
      description = "The present date in the pipeline's zone.",
      examples = "CURRENT_DATE => \"2024-02-29\"")
  static Term currentDate(Binding call) {
    return WallClock.date(converting(call), call.now(), Zone.term(call));
  }

  @SqlFunction(
      name = "UNIX_TIMESTAMP",
      volatility = Volatility.VOLATILE,
      returns = "BIGINT",
      description = "The whole seconds from 1970 to the present instant.",
      examples = "UNIX_TIMESTAMP() => 1709247909")
  static Term unixTimestamp(Binding call) {
    return Epochs.seconds(converting(call), call.now());
  }

  /** Only the clock is volatile. What converts its time can then run once for a whole batch. */
  private static Binding converting(Binding call) {
    return call.withVolatility(Volatility.IMMUTABLE);
  }
}
