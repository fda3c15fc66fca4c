/** The endpoints that do as {@code plan}, {@code sync} and the other writing commands do. */
@NullMarked
package dev.consort.server.writing;

import org.jspecify.annotations.NullMarked;
