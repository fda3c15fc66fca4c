/**
 * A client's transaction: one version to read, and changes that wait in memory for the commit.
 * Nothing is locked meanwhile, so the commit checks that what they rest on still holds.
 */
@NullMarked
package dev.consort.wire.transactions;

import org.jspecify.annotations.NullMarked;
