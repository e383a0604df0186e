package dev.beamcdc.function.builtin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueSize;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** Finds a path's matches in one pass over JSON text, without building a tree. */
final class JsonSelection {
  /**
   * One value that a path reached.
   *
   * @param text a scalar's text with its digits unchanged, or else compact JSON
   */
  record Match(JsonToken token, String text) {
    String json() {
      return token == JsonToken.VALUE_STRING ? JsonValues.toJson(text, DataType.STRING) : text;
    }
  }

  private final JsonParser parser;
  private final List<JsonPath.Segment> segments;
  private final List<Match> matches = new ArrayList<>();

  private JsonSelection(JsonParser parser, JsonPath path) {
    this.parser = parser;
    this.segments = path.segments();
  }

  /** Invalid JSON has no matches, even if the error comes after a match. */
  static List<Match> of(String json, JsonPath path) {
    try (JsonParser parser = JsonValues.FACTORY.createParser(json)) {
      var selection = new JsonSelection(parser, path);
      if (parser.nextToken() != null) {
        selection.visit(0);
      }
      return parser.nextToken() == null ? selection.matches : List.of();
    } catch (StreamConstraintsException e) {
      throw JsonValues.pastLimit();
    } catch (IOException invalid) {
      return List.of();
    }
  }

  private void visit(int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (depth == segments.size()) {
      Limits.checkValueSize((long) matches.size() * ValueSize.OF_ELEMENT);
      matches.add(new Match(token, token.isStructStart() ? compactJson(parser) : parser.getText()));
    } else if (token == JsonToken.START_OBJECT) {
      int before = matches.size();
      for (String member = parser.nextFieldName();
          member != null;
          member = parser.nextFieldName()) {
        parser.nextToken();
        if (member.equals(segments.get(depth).key())) {
          // If a key is repeated, the last one wins.
          matches.subList(before, matches.size()).clear();
        }
        visitIf(segments.get(depth).takes(member), depth + 1);
      }
    } else if (token == JsonToken.START_ARRAY) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        visitIf(segments.get(depth).takes(index), depth + 1);
      }
    }
  }

  private void visitIf(boolean onPath, int depth) throws IOException {
    if (onPath) {
      visit(depth);
    } else {
      parser.skipChildren();
    }
  }

  /** Reads the value that starts at the parser's token. */
  static String compactJson(JsonParser parser) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator out = JsonValues.FACTORY.createGenerator(text)) {
      copy(parser, out);
    }
    return text.toString();
  }

  /** Copies the value that starts at the parser's token, with the digits of numbers unchanged. */
  static void copy(JsonParser parser, JsonGenerator out) throws IOException {
    int open = 0;
    do {
      JsonToken token = parser.currentToken();
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (token.isNumeric()) {
        out.writeNumber(parser.getText());
      } else {
        out.copyCurrentEvent(parser);
      }
    } while (open > 0 && parser.nextToken() != null);
  }
}
