package dev.consort.formats;

import java.util.List;
import java.util.Map;

/**
 * Where a file's rows and columns seem to be, for a reader who has not been told.
 *
 * @param sheet the name of its sheet, in a workbook that has several; or else empty
 * @param options what a reader must be told, beyond what the user said
 * @param settlers what a reader usually finds for itself, and must be told only if it does not
 * @param headings as {@code at} would spell them; without a header, {@code column1} and so on
 * @param omissions what the file holds beyond these, in plain sentences
 */
public record FileLayout(
    Format format,
    String sheet,
    Map<String, String> options,
    Map<String, String> settlers,
    List<String> headings,
    List<String> omissions) {}
