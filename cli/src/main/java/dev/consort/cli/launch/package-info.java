/**
 * Turns compiled classes into an installation that starts fast, and adds Spark to it on first use.
 */
@NullMarked
package dev.consort.cli.launch;

import org.jspecify.annotations.NullMarked;
