/** What the server says of itself: its health, how fresh its rows are, and its metrics. */
@NullMarked
package dev.consort.server.status;

import org.jspecify.annotations.NullMarked;
