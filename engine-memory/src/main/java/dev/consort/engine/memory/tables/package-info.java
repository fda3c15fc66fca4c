/** Which rows each table holds: in a committed version, and in a transaction under way. */
@NullMarked
package dev.consort.engine.memory.tables;

import org.jspecify.annotations.NullMarked;
