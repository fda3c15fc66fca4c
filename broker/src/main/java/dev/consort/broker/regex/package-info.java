/**
 * XPath's regular expressions, respelt for RE2/J, whose time is linear in the text. Uses no other
 * package.
 */
@NullMarked
package dev.consort.broker.regex;

import org.jspecify.annotations.NullMarked;
