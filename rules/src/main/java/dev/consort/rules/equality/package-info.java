/**
 * Equality rules, as a rewrite of a lowered program. Start at {@link
 * dev.consort.rules.equality.MergeUnknowns}. It runs before the rewrites of trust.
 */
@NullMarked
package dev.consort.rules.equality;

import org.jspecify.annotations.NullMarked;
