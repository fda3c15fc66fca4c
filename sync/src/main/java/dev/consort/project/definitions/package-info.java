/** What differs between two texts of a program, statement by statement. It uses the two parsers. */
@NullMarked
package dev.consort.project.definitions;

import org.jspecify.annotations.NullMarked;
