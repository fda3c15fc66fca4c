/**
 * Runs plans inside a database, in transactions. It uses only the algebra, and knows nothing of how
 * plans are chosen.
 */
@NullMarked
package dev.consort.engine;

import org.jspecify.annotations.NullMarked;
