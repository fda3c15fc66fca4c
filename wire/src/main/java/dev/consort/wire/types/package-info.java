/**
 * PostgreSQL's types, and which of them each of Consort's is. Values pass through this module as
 * PostgreSQL's text, from which their binary forms are made.
 */
@NullMarked
package dev.consort.wire.types;

import org.jspecify.annotations.NullMarked;
