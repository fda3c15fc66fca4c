/**
 * XQuery's values and what is done with them: comparison, arithmetic, functions, construction and
 * serialisation. Uses {@code message} and {@code regex}.
 */
@NullMarked
package dev.consort.broker.values;

import org.jspecify.annotations.NullMarked;
