package dev.beamcdc.change;

import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.yaml.YamlMap;
import dev.beamcdc.syntax.yaml.YamlText;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the {@code mask} block and {@code pipeline.reviewed-columns}. */
final class MasksYaml {
  /** The list travels to the workers with the rules. */
  private static final int MOST_BYTES = 8_000_000;

  private MasksYaml() {}

  static List<Mask> masks(YamlMap file) {
    List<Mask> masks = new ArrayList<>();
    for (YamlMap entry : file.blocks("mask")) {
      entry.allowOnly(List.of("column", "with", "description"));
      entry.require("column");
      Optional<SourceText> columns = entry.get("column", YamlText::source);
      Optional<SourceText> with = with(entry, columns);
      if (columns.isPresent() && with.isPresent()) {
        var mask = new Mask(columns.get(), with.get());
        entry.attempt(() -> ParsedMask.of(mask));
        masks.add(mask);
      }
    }
    return masks;
  }

  private static Optional<SourceText> with(YamlMap entry, Optional<SourceText> columns) {
    if (entry.require("with") && entry.json("with").isNull()) {
      // YAML takes NULL for its own null, which has no text.
      return columns.map(
          at -> new SourceText("NULL", at.origin(), at.firstLine(), at.written(), at.start()));
    }
    return entry.get("with", YamlText::source);
  }

  static Optional<Path> reviewedColumnsFile(YamlMap file, Path folder) {
    return setting(file).flatMap(value -> file.attempt(() -> path(value, folder)));
  }

  static Optional<ReviewedColumns> reviewedColumns(YamlMap file, Path folder) {
    return setting(file).flatMap(value -> file.attempt(() -> read(value, path(value, folder))));
  }

  private static Optional<YamlText> setting(YamlMap file) {
    return file.block("pipeline").flatMap(PipelineBlock.REVIEWED_COLUMNS::find);
  }

  private static Path path(YamlText value, Path folder) {
    return value
        .path(folder)
        .local()
        .orElseThrow(() -> value.refusal("name a local file, which is read at launch"));
  }

  private static ReviewedColumns read(YamlText value, Path path) {
    try {
      if (Files.size(path) > MOST_BYTES) {
        throw value.refusal(
            "this file is past the limit of %d bytes; write shards with *, as in shop_*.orders.id"
                .formatted(MOST_BYTES));
      }
      return ReviewedColumns.parse(value.written(), Files.readString(path));
    } catch (NoSuchFileException e) {
      throw value.refusal("there is no such file; beam-cdc check --review writes it");
    } catch (CharacterCodingException e) {
      throw value.refusal("this file is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw value.refusal("this file cannot be read: " + e);
    }
  }
}
