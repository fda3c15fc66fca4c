/** Serves the web page's files, which are resources of this package. It may use {@code http}. */
@NullMarked
package dev.consort.server.page;

import org.jspecify.annotations.NullMarked;
