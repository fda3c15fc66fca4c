/**
 * The one function table of rules and views: it turns a name and arguments into a typed expression.
 * It uses the algebra, its values and their evaluator.
 */
@NullMarked
package dev.consort.algebra.functions;

import org.jspecify.annotations.NullMarked;
