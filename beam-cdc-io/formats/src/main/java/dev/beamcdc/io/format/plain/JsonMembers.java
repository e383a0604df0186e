package dev.beamcdc.io.format.plain;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.json.Member;
import dev.beamcdc.io.format.plain.JsonCell.JsonType;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object's members or an array's elements, one level deep. Nested values stay views of the
 * message, so it is valid only as long as that is.
 */
public final class JsonMembers {
  private static final int MAX_MEMBERS = 1_000_000;
  private static final int FIRST_CAPACITY = 16;

  /** Each object brings its own list, which does not change once the row is added. */
  List<String> names = new ArrayList<>();

  private JsonCell[] cells = {};
  private int size;

  /** All of a message, which is one object; or null for a tombstone. */
  public static @Nullable JsonMembers ofMessage(Bytes message) throws IOException {
    try (JsonParser in = Json.parser(message)) {
      JsonToken first = in.nextToken();
      JsonMembers members = null;
      if (first != null && first != JsonToken.VALUE_NULL) {
        members = new JsonMembers();
        members.read(in, message);
      }
      Json.expectEnd(in);
      return members;
    }
  }

  /** Replaces the content with the object at the current token of a parser over this source. */
  public void read(JsonParser in, Bytes source) throws IOException {
    JsonTokens.expect(in, JsonToken.START_OBJECT, "a JSON object");
    names = new ArrayList<>(size);
    size = 0;
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      names.add(name);
      in.nextToken();
      nextCell().read(in, source);
    }
  }

  /** Replaces the content with the object that the scanner is at. */
  public void read(EventScanner in) throws IOException {
    size = 0;
    Member member = in.first();
    for (; !member.isEnd(); member = in.after(member)) {
      nextCell().read(in.value());
    }
    names = member.namesBefore();
  }

  static JsonMembers objectIn(JsonCell cell) throws IOException {
    return requireNonNull(ofMessage(cell.nested()));
  }

  static List<JsonCell> elementsOf(JsonCell cell) throws IOException {
    var elements = new JsonMembers();
    try (JsonParser in = Json.parser(cell.nested())) {
      in.nextToken();
      JsonTokens.expect(in, JsonToken.START_ARRAY, "an array");
      while (in.nextToken() != JsonToken.END_ARRAY) {
        elements.nextCell().read(in, cell.nested());
      }
    }
    return Arrays.asList(elements.cells).subList(0, elements.size);
  }

  public List<String> names() {
    return Collections.unmodifiableList(names);
  }

  /** A member as text, which is empty if it is null or missing. */
  public String text(String name) {
    JsonCell cell = find(name);
    return cell == null ? "" : cell.text();
  }

  public long integer(String name, long otherwise) {
    JsonCell cell = find(name);
    if (cell != null && cell.jsonType != JsonType.INTEGER) {
      throw new ValueException(name + ": expected a whole number");
    }
    return cell == null ? otherwise : cell.integer;
  }

  public @Nullable Bytes json(String name) {
    JsonCell cell = find(name);
    if (cell != null && cell.jsonType != JsonType.NESTED) {
      throw new ValueException(name + ": expected an object or array");
    }
    return cell == null ? null : cell.nested();
  }

  public @Nullable JsonMembers object(String name) throws IOException {
    Bytes json = json(name);
    return json == null ? null : ofMessage(json);
  }

  public JsonMembers requiredObject(String name) throws IOException {
    JsonMembers object = object(name);
    if (object == null) {
      throw new ValueException("the event has no " + name);
    }
    return object;
  }

  /** The objects in an array, with an empty one for each null. */
  public List<JsonMembers> objects(String name) throws IOException {
    List<JsonMembers> objects = new ArrayList<>();
    for (JsonCell element : elements(name)) {
      objects.add(element.hasValue() ? objectIn(element) : new JsonMembers());
    }
    return objects;
  }

  public List<String> texts(String name) throws IOException {
    return elements(name).stream().map(JsonCell::text).toList();
  }

  /** Adds a NULL for each member that only the other has. */
  public void addNullsFor(JsonMembers other) {
    names = new ArrayList<>(names);
    Set<String> own = new HashSet<>(names);
    for (String name : other.names) {
      if (own.add(name)) {
        names.add(name);
        nextCell().jsonType = JsonType.NULL;
      }
    }
  }

  /** Marks these members as values that the event does not carry. */
  public void markAbsent(List<String> absent) {
    if (!absent.isEmpty()) {
      Set<String> marked = new HashSet<>(absent);
      for (int i = 0; i < size; i++) {
        if (marked.contains(names.get(i))) {
          cells[i].jsonType = JsonType.ABSENT;
        }
      }
    }
  }

  /** Marks the strings, arrays and objects whose text is a placeholder as absent. */
  public void markAbsentIf(Predicate<String> placeholder) {
    for (int i = 0; i < size; i++) {
      JsonCell cell = cells[i];
      if ((cell.jsonType == JsonType.TEXT || cell.jsonType == JsonType.NESTED)
          && placeholder.test(cell.text())) {
        cell.jsonType = JsonType.ABSENT;
      }
    }
  }

  /** Whether the object has this member, with the value null. */
  public boolean isNull(String name) {
    int index = names.indexOf(name);
    return index >= 0 && cells[index].jsonType == JsonType.NULL;
  }

  /** Replaces each value with the text that a function of its name and its text gives. */
  public void replace(Map<String, UnaryOperator<String>> byName) {
    for (int i = 0; i < size && !byName.isEmpty(); i++) {
      UnaryOperator<String> replacement = byName.get(names.get(i));
      if (replacement != null && cells[i].hasValue()) {
        cells[i] = JsonCell.ofText(replacement.apply(cells[i].text()));
      }
    }
  }

  /** The members' values, in order. Spare cells may follow them. */
  JsonCell[] cells() {
    return cells;
  }

  /** The member, unless it is null or missing. */
  private @Nullable JsonCell find(String name) {
    int index = names.indexOf(name);
    return index >= 0 && cells[index].hasValue() ? cells[index] : null;
  }

  private List<JsonCell> elements(String name) throws IOException {
    return json(name) == null ? List.of() : elementsOf(requireNonNull(find(name)));
  }

  private JsonCell nextCell() {
    if (size == MAX_MEMBERS) {
      throw new ValueException("an object or array is past the limit of " + MAX_MEMBERS + " items");
    }
    if (size == cells.length) {
      cells = Arrays.copyOf(cells, Math.max(FIRST_CAPACITY, 2 * size));
    }
    if (cells[size] == null) {
      cells[size] = new JsonCell();
    }
    return cells[size++];
  }
}
