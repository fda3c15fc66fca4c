/** Reports and rows as the commands and the server both spell them. */
@NullMarked
package dev.consort.project.printing;

import org.jspecify.annotations.NullMarked;
