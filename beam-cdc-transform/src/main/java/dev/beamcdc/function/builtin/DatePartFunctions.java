package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.DATE;
import static dev.beamcdc.function.Family.STRING;
import static dev.beamcdc.function.Family.TIME;
import static dev.beamcdc.function.Family.TIMESTAMP;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.time.DatePart;
import dev.beamcdc.function.time.Truncation;
import dev.beamcdc.function.time.Unit;

@Section("Dates and times")
final class DatePartFunctions {
  private DatePartFunctions() {}

  @SqlFunction(
      name = "EXTRACT",
      notation = Notation.UNIT_FIRST,
      usage = "EXTRACT(unit FROM time DATE | TIME | TIMESTAMP)",
      returns = "BIGINT",
      description =
          "One part of the value: YEAR, QUARTER, MONTH, WEEK, DAY, DOY, DOW (Sunday is 1), HOUR, MINUTE, SECOND, ISOYEAR (the year of the WEEK) or ISODOW (Monday is 1). A TIMESTAMP_LTZ is read in the pipeline's zone, and a TIMESTAMP_TZ in its own.",
      examples = "EXTRACT(DOY FROM DATE '2024-12-31') => 366")
  static Term extract(
      Binding call, @Accepts(STRING) Term unit, @Accepts({DATE, TIME, TIMESTAMP}) Term time) {
    return DatePart.of(unit).from(call, time);
  }

  @SqlFunction(
      name = "DATE_TRUNC",
      notation = Notation.UNIT_FIRST,
      returns = "the same type",
      description =
          "The start of the value's YEAR, QUARTER, MONTH, WEEK (a Monday), DAY, HOUR, MINUTE, SECOND,"
              + " MILLISECOND or MICROSECOND. A TIMESTAMP_LTZ is read in the pipeline's zone, and a"
              + " TIMESTAMP_TZ in its own.",
      examples = "DATE_TRUNC('month', TIMESTAMP '2024-02-29 23:05:09') => \"2024-02-01T00:00:00\"")
  static Term truncate(
      Binding call, @Accepts(STRING) Term unit, @Accepts({DATE, TIME, TIMESTAMP}) Term time) {
    return Truncation.of(call, Unit.of(unit), time);
  }

  @SqlFunction(
      name = "YEAR",
      returns = "BIGINT",
      description = "The year.",
      examples = "YEAR(TIMESTAMP '2024-02-29 23:05:09') => 2024")
  static Term year(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.YEAR.from(call, time);
  }

  @SqlFunction(
      name = "QUARTER",
      returns = "BIGINT",
      description = "The quarter, from 1 to 4.",
      examples = "QUARTER(TIMESTAMP '2024-02-29 23:05:09') => 1")
  static Term quarter(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.QUARTER.from(call, time);
  }

  @SqlFunction(
      name = "MONTH",
      returns = "BIGINT",
      description = "The month, from 1 to 12.",
      examples = "MONTH(TIMESTAMP '2024-02-29 23:05:09') => 2")
  static Term month(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.MONTH.from(call, time);
  }

  @SqlFunction(
      name = "WEEK",
      returns = "BIGINT",
      description = "The ISO week, from 1 to 53. It starts on Monday.",
      examples = "WEEK(TIMESTAMP '2024-02-29 23:05:09') => 9")
  static Term week(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.WEEK.from(call, time);
  }

  @SqlFunction(
      name = "DAYOFYEAR",
      returns = "BIGINT",
      description = "The day of the year, from 1 to 366.",
      examples = "DAYOFYEAR(TIMESTAMP '2024-02-29 23:05:09') => 60")
  static Term dayOfYear(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.DOY.from(call, time);
  }

  @SqlFunction(
      name = "DAYOFMONTH",
      returns = "BIGINT",
      description = "The day of the month, from 1 to 31.",
      examples = "DAYOFMONTH(TIMESTAMP '2024-02-29 23:05:09') => 29")
  static Term dayOfMonth(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.DAY.from(call, time);
  }

  @SqlFunction(
      name = "DAYOFWEEK",
      returns = "BIGINT",
      description = "The day of the week, from 1 for Sunday to 7 for Saturday.",
      examples = "DAYOFWEEK(TIMESTAMP '2024-02-29 23:05:09') => 5")
  static Term dayOfWeek(Binding call, @Accepts({DATE, TIMESTAMP}) Term time) {
    return DatePart.DOW.from(call, time);
  }

  @SqlFunction(
      name = "HOUR",
      returns = "BIGINT",
      description =
          "The hour, from 0 to 23. For a TIME outside one day, such as MySQL allows, it is"
              + " the whole number of hours, which can be negative.",
      examples = "HOUR(TIMESTAMP '2024-02-29 23:05:09') => 23")
  static Term hour(Binding call, @Accepts({DATE, TIME, TIMESTAMP}) Term time) {
    return DatePart.HOUR.from(call, time);
  }

  @SqlFunction(
      name = "MINUTE",
      returns = "BIGINT",
      description = "The minute of the hour.",
      examples = "MINUTE(TIMESTAMP '2024-02-29 23:05:09') => 5")
  static Term minute(Binding call, @Accepts({DATE, TIME, TIMESTAMP}) Term time) {
    return DatePart.MINUTE.from(call, time);
  }

  @SqlFunction(
      name = "SECOND",
      returns = "BIGINT",
      description = "The whole seconds of the minute.",
      examples = "SECOND(TIMESTAMP '2024-02-29 23:05:09') => 9")
  static Term second(Binding call, @Accepts({DATE, TIME, TIMESTAMP}) Term time) {
    return DatePart.SECOND.from(call, time);
  }
}
