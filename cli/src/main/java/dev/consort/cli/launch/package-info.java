/**
 * Turns compiled classes into an installation that starts fast. Only the launcher script uses it.
 */
@NullMarked
package dev.consort.cli.launch;

import org.jspecify.annotations.NullMarked;
