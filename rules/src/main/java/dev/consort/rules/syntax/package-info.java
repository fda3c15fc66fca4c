/**
 * The text of rule files as a tree, with places, and the errors of what cannot be read. Only this
 * package uses ANTLR.
 */
@NullMarked
package dev.consort.rules.syntax;

import org.jspecify.annotations.NullMarked;
