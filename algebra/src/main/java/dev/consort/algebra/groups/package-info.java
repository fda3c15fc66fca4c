/**
 * What the grouped nodes compute: aggregate and window calls, grouping sets, orders and frames,
 * with their types. A column is always a position in the head of the node's input, counted from 0.
 * Factories check what a user wrote, and throw a {@code ConsortException} whose problem has no
 * place yet.
 */
@NullMarked
package dev.consort.algebra.groups;

import org.jspecify.annotations.NullMarked;
