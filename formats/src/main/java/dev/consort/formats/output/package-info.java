/** Writes rows of Java values for people and for programs. It uses only its parent package. */
@NullMarked
package dev.consort.formats.output;

import org.jspecify.annotations.NullMarked;
