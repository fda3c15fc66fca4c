/**
 * The Z-relation algebra that rules and views lower into: types, expressions, terms and nodes. It
 * uses no other module.
 */
@NullMarked
package dev.consort.algebra;

import org.jspecify.annotations.NullMarked;
