/**
 * The `consort` command: its options, its list of subcommands and its exit codes. Subcommands are
 * thin layers over the other modules.
 */
@NullMarked
package dev.consort.cli;

import org.jspecify.annotations.NullMarked;
