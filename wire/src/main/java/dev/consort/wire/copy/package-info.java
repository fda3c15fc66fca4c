/** The rows of {@code COPY}, in its text, CSV and binary formats. */
@NullMarked
package dev.consort.wire.copy;

import org.jspecify.annotations.NullMarked;
