/** The values that derivations can be folded into. Nothing here touches a database. */
@NullMarked
package dev.consort.project.provenance.semirings;

import org.jspecify.annotations.NullMarked;
