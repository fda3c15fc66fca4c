/**
 * Rows as 64-bit codes in paged arrays, their hash indexes, and the dictionary of values that no
 * code holds. One thread writes while any number read. It knows nothing of plans or files.
 */
@NullMarked
package dev.consort.engine.memory.rows;

import org.jspecify.annotations.NullMarked;
