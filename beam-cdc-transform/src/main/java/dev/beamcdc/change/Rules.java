package dev.beamcdc.change;

import dev.beamcdc.function.Environment;
import dev.beamcdc.function.ai.Models;
import dev.beamcdc.function.media.FetchAccess;
import dev.beamcdc.function.udf.Udf;
import dev.beamcdc.function.udf.UserFunctions;
import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.syntax.yaml.YamlFile;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a pipeline in their order, with the settings that they share.
 *
 * @param reviewedColumns null if columns need no review
 */
public record Rules(
    List<TransformRule> transforms,
    Environment environment,
    UnmatchedTables unmatchedTables,
    List<Route> routes,
    RouteMode routeMode,
    List<Mask> masks,
    @Nullable ReviewedColumns reviewedColumns)
    implements Serializable {
  public Rules {
    transforms = List.copyOf(transforms);
    routes = List.copyOf(routes);
    masks = List.copyOf(masks);
  }

  /** Rules without masks. */
  public Rules(
      List<TransformRule> transforms,
      Environment environment,
      UnmatchedTables unmatchedTables,
      List<Route> routes,
      RouteMode routeMode) {
    this(transforms, environment, unmatchedTables, routes, routeMode, List.of(), null);
  }

  /** These rules, in UTC, refusing a table that matches none. With no rule, every table passes. */
  public static Rules of(List<TransformRule> transforms) {
    return new Rules(
        transforms, Environment.DEFAULT, UnmatchedTables.FAIL, List.of(), RouteMode.ALL_MATCH);
  }

  public static Rules of(TransformRule... transforms) {
    return of(List.of(transforms));
  }

  /**
   * The rules in a pipeline file, or in its {@code mask}, {@code transform}, {@code route} and
   * {@code pipeline} blocks alone. {@code ${NAME}} is read from this process's environment, and a
   * relative {@code reviewed-columns} from its working folder.
   *
   * @throws dev.beamcdc.syntax.MistakeException with all mistakes that show without a schema
   */
  public static Rules fromYaml(String text) {
    return YamlFile.read("rules", text, new Variables(System.getenv()), RulesYaml::read);
  }

  public Rules withTimeZone(ZoneId zone) {
    return withEnvironment(environment.withZone(zone));
  }

  public ZoneId timeZone() {
    return environment.zone();
  }

  /**
   * Sets the secret of MASK_ID, FAKE, SCRAMBLE and SHIFT_DATE, as {@code pipeline.mask-key} does.
   *
   * @throws IllegalArgumentException if it has fewer than 32 characters
   */
  public Rules withMaskKey(String key) {
    return withEnvironment(environment.withMaskKey(key));
  }

  /**
   * Lets rules call a Flink CDC {@code UserDefinedFunction} or a Flink SQL {@code ScalarFunction}
   * by this name, in place of any built-in function of that name.
   *
   * @throws IllegalArgumentException if the class is not fit to be a function, or the name is taken
   */
  public Rules withFunction(String name, Class<?> udf) {
    return withFunction(name, udf, Map.of());
  }

  /** Adds a UDF that reads these options from its context. */
  public Rules withFunction(String name, Class<?> udf, Map<String, String> options) {
    return withEnvironment(UserFunctions.withFunction(environment, name, udf, options));
  }

  /**
   * Lets rules call a lambda, a serializable object or a Python function by this name.
   *
   * @throws IllegalArgumentException if it is not fit to be a function, or the name is taken
   */
  public Rules withFunction(String name, Udf udf) {
    return withEnvironment(UserFunctions.withFunction(environment, name, udf));
  }

  /**
   * Adds the message and stack trace of a UDF's exception to its row error. They can show row
   * values and secrets, in logs and dead letters too, so use this only while debugging.
   */
  public Rules withUdfDebugging() {
    return withEnvironment(environment.withUdfDebugging(true));
  }

  /** Adds the functions that a class declares with {@link dev.beamcdc.function.SqlFunction}. */
  public Rules withFunctions(Class<?> declarations) {
    return withEnvironment(UserFunctions.withFunctions(environment, declarations));
  }

  /**
   * Lets AI functions call a model by this name. The type and options are those of {@code
   * pipeline.model}.
   *
   * @throws IllegalArgumentException if the name is taken, or the type or an option is wrong
   */
  public Rules withModel(String name, String type, Map<String, String> options) {
    return withEnvironment(Models.withModel(environment, name, type, options));
  }

  /** Sets the time zone, the clock and the user's functions. */
  public Rules withEnvironment(Environment other) {
    return new Rules(transforms, other, unmatchedTables, routes, routeMode, masks, reviewedColumns);
  }

  /**
   * Lets FETCH_CONTENT read below these URIs too, such as {@code gs://bucket/photos/}, {@code
   * file:///data/} or a server with a private address.
   *
   * @throws IllegalArgumentException if one is no URI of a server, a bucket or a folder
   */
  public Rules withFetchAllowed(String... prefixes) {
    return withEnvironment(FetchAccess.allow(environment, prefixes));
  }

  /**
   * Lets rules read these of {@code database_name}, {@code schema_name} and {@code table_name}, as
   * a source's {@code metadata.list} does.
   *
   * @param names with commas between them
   */
  public Rules withMetadata(String names) {
    return withEnvironment(environment.withExtension(ListedMetadata.parse(names)));
  }

  public Rules withUnmatchedTables(UnmatchedTables treatment) {
    return new Rules(transforms, environment, treatment, routes, routeMode, masks, reviewedColumns);
  }

  /**
   * Replaces source columns before any rule sees them. The first mask that matches a column wins.
   */
  public Rules withMasks(List<Mask> newMasks) {
    return new Rules(
        transforms, environment, unmatchedTables, routes, routeMode, newMasks, reviewedColumns);
  }

  public Rules withMasks(Mask... newMasks) {
    return withMasks(List.of(newMasks));
  }

  /** Withholds each source column that is neither among these nor masked. */
  public Rules withReviewedColumns(ReviewedColumns columns) {
    return new Rules(transforms, environment, unmatchedTables, routes, routeMode, masks, columns);
  }

  /** Sends tables to others, after the rules. */
  public Rules withRoutes(List<Route> newRoutes) {
    return new Rules(
        transforms, environment, unmatchedTables, newRoutes, routeMode, masks, reviewedColumns);
  }

  public Rules withRouteMode(RouteMode mode) {
    return new Rules(
        transforms, environment, unmatchedTables, routes, mode, masks, reviewedColumns);
  }
}
