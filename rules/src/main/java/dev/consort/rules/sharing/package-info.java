/**
 * What crosses between projects: which statements a project may publish, their text, and what a
 * publication may hold. It works on statements as written, since a rule that reads a peer who has
 * not yet published cannot be checked, but must still be published.
 */
@NullMarked
package dev.consort.rules.sharing;

import org.jspecify.annotations.NullMarked;
