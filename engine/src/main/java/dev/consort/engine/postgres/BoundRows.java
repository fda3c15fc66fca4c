package dev.consort.engine.postgres;

/** What a plan's table stands for at some point of a transaction. */
sealed interface BoundRows permits HeldRows, OverlaidRows, ServerTable {
  RowShape shape();

  /** How a {@code FROM} clause names them, before an alias. */
  String reference();

  /** How many there are: exactly, unless they are a node's stored rows. */
  long count();
}
