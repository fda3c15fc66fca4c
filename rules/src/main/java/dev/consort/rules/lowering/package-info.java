/**
 * Checked rules and facts as nodes of the algebra. Unknowns become hidden columns here, and
 * variables disappear. It uses no syntax.
 */
@NullMarked
package dev.consort.rules.lowering;

import org.jspecify.annotations.NullMarked;
