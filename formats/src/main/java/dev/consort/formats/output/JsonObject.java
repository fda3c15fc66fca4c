package dev.consort.formats.output;

import org.jspecify.annotations.Nullable;

/**
 * A JSON object for users, written as its members are added. Values are spelt as in rows, so
 * numbers are exact and no control character reaches a terminal. Lists and objects may nest.
 */
public final class JsonObject {
  private final StringBuilder members = new StringBuilder();

  public JsonObject put(String name, @Nullable Object value) {
    ValueSpelling.appendJson(members.append(members.isEmpty() ? "" : ","), name);
    ValueSpelling.appendJson(members.append(':'), value);
    return this;
  }

  public JsonObject putIf(boolean isWanted, String name, @Nullable Object value) {
    return isWanted ? put(name, value) : this;
  }

  @Override
  public String toString() {
    return "{" + members + "}";
  }
}
