/** One client's connection: its messages, settings, statements, cursors and transaction block. */
@NullMarked
package dev.consort.wire.session;

import org.jspecify.annotations.NullMarked;
