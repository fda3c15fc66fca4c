/**
 * Publications: their format, the folders and databases that hold them, and writing and fetching
 * them. Whatever is fetched is untrusted until it has been checked.
 */
@NullMarked
package dev.consort.project.exchange;

import org.jspecify.annotations.NullMarked;
