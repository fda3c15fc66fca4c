package dev.consort.project.catalog;

import java.util.List;

/**
 * What a source's stored rows were read from.
 *
 * @param reading a digest of all in the declaration that decides how a part is read
 */
public record LoadedParts(String reading, List<Loaded> parts) {
  /**
   * One file, or the like.
   *
   * @param number marks its rows, in a column after the source's own
   */
  public record Loaded(String name, long number, String stamp, String digest) {
    private Object tree() {
      return StoredJson.object("name", name, "number", number, "stamp", stamp, "digest", digest);
    }

    private static Loaded of(StoredJson json) {
      return new Loaded(
          json.text("name"), json.number("number"), json.text("stamp"), json.text("digest"));
    }
  }

  String json() {
    return StoredJson.write(
        StoredJson.object("reading", reading, "parts", parts.stream().map(Loaded::tree).toList()));
  }

  static LoadedParts of(StoredJson json) {
    return new LoadedParts(json.text("reading"), json.get("parts").list(Loaded::of));
  }
}
