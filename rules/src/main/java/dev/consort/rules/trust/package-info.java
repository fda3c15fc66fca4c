/**
 * Trust, curation and keys as rewrites of the lowered nodes, so that none has maintenance code of
 * its own; a key in a cycle becomes an alternation. {@link dev.consort.rules.trust.Govern} lists
 * them. It uses checked policies and the algebra.
 */
@NullMarked
package dev.consort.rules.trust;

import org.jspecify.annotations.NullMarked;
