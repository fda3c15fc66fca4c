/**
 * What the database records about itself, and commits with the data: the program, statistics,
 * fingerprints of files and the log. It uses an engine's entries.
 */
@NullMarked
package dev.consort.project.catalog;

import org.jspecify.annotations.NullMarked;
