/**
 * Writes the project files that {@code consort import} makes. Each kind of import turns what it is
 * given into {@link dev.consort.project.imports.ImportedFile}s and hands them to an {@link
 * dev.consort.project.imports.ImportTarget}, which names, writes and reports them. {@link
 * dev.consort.project.imports.FileImport} is the kind for data files.
 */
@NullMarked
package dev.consort.project.imports;

import org.jspecify.annotations.NullMarked;
