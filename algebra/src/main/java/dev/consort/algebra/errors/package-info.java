/** What users are told when something is wrong, and how work is stopped. It uses nothing else. */
@NullMarked
package dev.consort.algebra.errors;

import org.jspecify.annotations.NullMarked;
