/**
 * The xlsx format: a workbook's sheets as rows of cells; start at {@link
 * dev.consort.formats.xlsx.Workbook}. It knows nothing of headers, and uses no other package.
 */
@NullMarked
package dev.consort.formats.xlsx;

import org.jspecify.annotations.NullMarked;
