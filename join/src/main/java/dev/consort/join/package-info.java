/**
 * A join that gives results while its inputs are still arriving, in bounded memory; start at {@link
 * dev.consort.join.ProgressiveJoin}. Rows here are opaque bytes, and it uses no other package.
 */
@NullMarked
package dev.consort.join;

import org.jspecify.annotations.NullMarked;
