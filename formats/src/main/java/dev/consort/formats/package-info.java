/**
 * Reads files, pipes and downloads as records of text cells; start at {@link
 * dev.consort.formats.Records}. It knows nothing of types, and uses no other module.
 */
@NullMarked
package dev.consort.formats;

import org.jspecify.annotations.NullMarked;
