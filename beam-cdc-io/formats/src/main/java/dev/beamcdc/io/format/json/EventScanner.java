package dev.beamcdc.io.format.json;

import dev.beamcdc.io.format.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Walks through objects whose members' names repeat from one text to the next, as those of change
 * events do. It checks all that it passes, and is for one thread.
 *
 * <pre>{@code
 * for (Member member = in.first(); !member.isEnd(); member = in.after(member)) {
 *   ScannedValue value = in.value();
 * }
 * }</pre>
 *
 * <p>An exception says only that the scanner gave up. Read the text again with Jackson, for its
 * content or its error.
 */
public final class EventScanner {
  /** Some 5,000 tables of 20 columns. */
  private static final int MAX_WEIGHT = 120_000;

  private static final int BYTES_PER_WEIGHT = 128;
  private static final int NAMES_PER_WEIGHT = 32;

  private record Step(Member previous, Bytes bytes) {}

  private final Map<Step, Member> members = new HashMap<>();
  private final ScannedValue value = new ScannedValue();
  private Member start = Member.start();
  private int weight;
  private int membersRead;
  private byte[] text = {};
  private int begin;
  private int at;
  private int end;

  /** Starts on a text. */
  public void open(Bytes json) {
    if (weight > MAX_WEIGHT) {
      members.clear();
      start = Member.start();
      weight = 0;
    }
    text = json.array();
    begin = json.start();
    end = begin + json.length();
    // Reading words needs room behind the text, and a byte there that ends every value.
    if (text.length - end < Literal.ROOM || text[end] != '\n') {
      text = Arrays.copyOfRange(text, begin, end + Literal.ROOM);
      begin = 0;
      end = json.length();
      text[end] = '\n';
    }
    at = begin;
    membersRead = 0;
  }

  /** How many bytes have been read. */
  public int offset() {
    return at - begin;
  }

  /** Whether nothing but white space is left. */
  public boolean isDone() {
    return afterSpace(at) == end;
  }

  public boolean isAtObject() {
    return text[at] == '{';
  }

  /** Enters an object, and stops at its first member's value. */
  public Member first() throws IOException {
    return after(start);
  }

  /** Goes from the end of a member's value to the next value, or out of the object. */
  public Member after(Member previous) throws IOException {
    Member next = previous.followerAt(text, at, end);
    if (next == null || (text[at + next.length] == ' ' && !next.isEnd())) {
      next = learn(previous);
    }
    at += next.length;
    membersRead++;
    return next;
  }

  /** Reads a member's value, which stays valid until the next. */
  public ScannedValue value() throws IOException {
    at = value.read(text, at, end);
    return value;
  }

  /** The one object that {@link #value} fills and returns. */
  public ScannedValue latestValue() {
    return value;
  }

  private Member learn(Member previous) throws IOException {
    int mark = afterSpace(at);
    int next = mark;
    if (text[mark] == (previous.isStart() ? '{' : ',')) {
      next = afterSpace(mark + 1);
    } else if (previous.isStart() || text[mark] != '}') {
      throw new UnusualJsonException();
    }
    boolean isEnd = text[next] == '}' && text[mark] != ',';
    next = isEnd ? next + 1 : afterName(next);
    Member member = members.get(new Step(previous, new Bytes(text, at, next)));
    if (member == null) {
      weight += 1 + (next - at) / BYTES_PER_WEIGHT + (isEnd ? membersRead / NAMES_PER_WEIGHT : 0);
      if (weight > MAX_WEIGHT) {
        throw new UnusualJsonException();
      }
      member =
          new Member(previous, Arrays.copyOfRange(text, at, next), isEnd ? null : value.text());
      members.put(new Step(previous, Bytes.of(member.bytes)), member);
    }
    previous.expect(member);
    return member;
  }

  private int afterName(int from) throws IOException {
    int colon = afterSpace(value.readName(text, from, end));
    if (text[colon] != ':') {
      throw new UnusualJsonException();
    }
    return afterSpace(colon + 1);
  }

  private int afterSpace(int from) {
    return from + (end - from - new Bytes(text, from, end).stripLeading().length());
  }
}
