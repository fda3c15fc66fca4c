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
  public record Loaded(String name, long number, String stamp, String digest) {}
}
