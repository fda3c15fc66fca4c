/**
 * The values of each type: how they are read from text, printed and compared. Each type has one
 * {@link dev.consort.algebra.values.Domain}. It uses only types and errors.
 */
@NullMarked
package dev.consort.algebra.values;

import org.jspecify.annotations.NullMarked;
