package dev.beamcdc.launcher.privacy;

/**
 * One step from a value to a part of it.
 *
 * @param name of a field or a member; else empty
 */
record Step(Into into, String name) {
  enum Into {
    FIELD(""),
    ELEMENT("[*]"),
    MAP_VALUE(".*"),
    MAP_KEY(" (its keys)"),
    /** From text or a VARIANT to the JSON that it holds. */
    JSON(" $"),
    MEMBER(""),
    /** A member whose key is not shown, since it may be somebody's data. */
    ANY_MEMBER(".*"),
    MEMBER_KEY(" (its keys)");

    private final String text;

    Into(String text) {
      this.text = text;
    }
  }

  static Step of(Into into) {
    return new Step(into, "");
  }

  @Override
  public String toString() {
    return name.isEmpty() ? into.text : "." + name;
  }
}
