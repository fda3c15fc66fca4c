package dev.consort.project.folder;

import dev.consort.algebra.Type;

/**
 * The settings {@code time_zone} and {@code collation}.
 *
 * @param timeZone the zone in which a {@code timestamptz} is read, printed and divided into days
 * @param ordersByCodePoint whether queries may order a table's text so, whatever its collation
 */
public record TypeOptions(String timeZone, boolean ordersByCodePoint) {
  public static final TypeOptions DEFAULT = new TypeOptions(Type.UTC, false);
}
