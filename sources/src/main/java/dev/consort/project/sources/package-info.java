/**
 * Reads files as exactly typed rows: those of sources ({@link
 * dev.consort.project.sources.FileSources}), of {@code insert} and {@code delete} ({@link
 * dev.consort.project.sources.RowReader}) and of {@code apply} ({@link
 * dev.consort.project.sources.ChangeReader}). It also checks what a {@link
 * dev.consort.project.sources.TableSource} declares. It stores nothing.
 */
@NullMarked
package dev.consort.project.sources;

import org.jspecify.annotations.NullMarked;
