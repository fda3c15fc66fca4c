/** What users see of any command: output, errors and progress. It knows no command. */
@NullMarked
package dev.consort.cli.terminal;

import org.jspecify.annotations.NullMarked;
