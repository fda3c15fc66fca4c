/**
 * Resolves names, checks arity, types and safety, and gives rules and facts in a typed form that
 * can be rewritten and lowered. It uses the syntax tree and the algebra's expressions.
 */
@NullMarked
package dev.consort.rules.checking;

import org.jspecify.annotations.NullMarked;
