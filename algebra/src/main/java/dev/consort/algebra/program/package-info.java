/**
 * A whole lowered program: its nodes in order, the names that users see, and where sources get
 * their rows. Both languages produce these; they use only the algebra.
 */
@NullMarked
package dev.consort.algebra.program;

import org.jspecify.annotations.NullMarked;
