/**
 * Reads YAML so that every key and value remembers where it was written. What the keys mean belongs
 * to the packages that ask for them.
 *
 * <p>Connectors read their options through {@code YamlMap} and {@code YamlText}. The other public
 * classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.syntax.yaml;

import org.jspecify.annotations.NullMarked;
