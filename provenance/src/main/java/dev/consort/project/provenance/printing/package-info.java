/** Explanations as text, JSON and DOT, for the commands and the server. It opens no database. */
@NullMarked
package dev.consort.project.provenance.printing;

import org.jspecify.annotations.NullMarked;
