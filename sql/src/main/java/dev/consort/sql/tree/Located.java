package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;

/** A part of a query that a problem can point at. */
public interface Located {
  /** The narrowest span that stands for it: a whole name, an operator, or its first word. */
  Place place();
}
