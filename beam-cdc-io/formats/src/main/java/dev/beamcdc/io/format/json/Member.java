package dev.beamcdc.io.format.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A member of an object that comes after certain others, or that object's end. Its bytes are all
 * that lie between two values, such as {@code ,"price":}. It remembers which members have followed
 * it, so the next event's names are compared instead of parsed.
 */
public final class Member extends Literal {
  private static final int MOST_FOLLOWERS = 8;

  private final @Nullable Member previous;
  private final String name;
  private final boolean isEnd;
  private Member[] followers = {};
  private @Nullable Member latest;
  private int nextToReplace;
  private @Nullable List<String> names;

  /** The name is null for an object's end. */
  Member(@Nullable Member previous, byte[] bytes, @Nullable String name) {
    super(bytes);
    this.previous = previous;
    // A switch on the name then finds it equal at once.
    this.name = name == null ? "" : name.intern();
    isEnd = name == null;
  }

  /** What comes before the first member of every object. */
  static Member start() {
    return new Member(null, new byte[0], "");
  }

  public String name() {
    return name;
  }

  public boolean isEnd() {
    return isEnd;
  }

  /** The names of the members before this one. It is always the same list, and must not change. */
  public List<String> namesBefore() {
    if (names == null) {
      names = new ArrayList<>();
      for (Member it = previous; it != null && it.previous != null; it = it.previous) {
        names.add(it.name);
      }
      Collections.reverse(names);
    }
    return names;
  }

  boolean isStart() {
    return previous == null;
  }

  @Nullable Member followerAt(byte[] text, int at, int end) {
    return latest != null && latest.isAt(text, at, end) ? latest : otherFollowerAt(text, at, end);
  }

  private @Nullable Member otherFollowerAt(byte[] text, int at, int end) {
    for (Member follower : followers) {
      if (follower.isAt(text, at, end)) {
        latest = follower;
        return follower;
      }
    }
    return null;
  }

  void expect(Member follower) {
    latest = follower;
    if (followers.length < MOST_FOLLOWERS) {
      followers = Arrays.copyOf(followers, followers.length + 1);
      followers[followers.length - 1] = follower;
    } else {
      followers[nextToReplace] = follower;
      nextToReplace = (nextToReplace + 1) % MOST_FOLLOWERS;
    }
  }
}
