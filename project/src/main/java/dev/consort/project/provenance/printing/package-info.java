/** Explanations as text, JSON and DOT, for the commands and the server. */
@NullMarked
package dev.consort.project.provenance.printing;

import org.jspecify.annotations.NullMarked;
