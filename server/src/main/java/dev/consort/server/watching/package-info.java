/** The writes that nobody asks for: a sync when a file is saved, and a refresh now and then. */
@NullMarked
package dev.consort.server.watching;

import org.jspecify.annotations.NullMarked;
