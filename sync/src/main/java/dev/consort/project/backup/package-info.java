/**
 * The file that {@code consort backup} writes: a zip of one version's catalog, and of the tables
 * that cannot be derived. It uses the catalog, and knows nothing of any engine's storage.
 */
@NullMarked
package dev.consort.project.backup;

import org.jspecify.annotations.NullMarked;
