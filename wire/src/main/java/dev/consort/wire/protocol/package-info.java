/** The messages of version 3 of the protocol, and how a connection begins. */
@NullMarked
package dev.consort.wire.protocol;

import org.jspecify.annotations.NullMarked;
