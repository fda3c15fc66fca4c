/** PostgreSQL's wire protocol on a port, for any project on any engine. */
@NullMarked
package dev.consort.wire;

import org.jspecify.annotations.NullMarked;
