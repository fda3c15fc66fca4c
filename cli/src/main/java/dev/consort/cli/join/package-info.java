/**
 * The {@code join} command. It uses the {@code join} module and the sources' way with numbers, and
 * needs no project.
 */
@NullMarked
package dev.consort.cli.join;

import org.jspecify.annotations.NullMarked;
