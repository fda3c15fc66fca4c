// A field for each column of a relation: to filter its rows, or to ask why one is absent.

import { fact, isNumeric } from "../data/facts.js";
import { filteredValues, filtersOf } from "../data/filters.js";
import { openForm } from "../parts/dialog.js";
import { element } from "../parts/dom.js";
import { asking, currentRoute, visit } from "../parts/route.js";
import { columnLabel } from "../parts/table.js";

export const FIRST_PAGE = { after: "", before: "" };

const isText = (type) => /^(text|(var)?char.*)$/.test(type);

export function askForFilters(relation) {
  const texts = filteredValues(relation, currentRoute().parameters);
  const note = "Keeps the rows that have exactly these values.";
  askForValues(`Filter ${relation.name}`, note, "Filter", relation, texts, (typed) =>
    visit({ ...filtersOf(relation, typed), ...FIRST_PAGE }),
  );
}

/** It starts from the filters, and from the search in the first column that could hold that. */
export function askForAbsentRow(relation) {
  const { parameters } = currentRoute();
  const texts = filteredValues(relation, parameters);
  const search = parameters.search?.trim();
  const free = (fits) =>
    relation.columns.findIndex(({ type }, column) => texts[column] === undefined && fits(type));
  const fitting = [/^-?[\d.]+$/.test(search) ? free(isNumeric) : -1, free(isText)];
  const column = fitting.find((index) => index >= 0);
  if (search && column !== undefined) texts[column] = search;
  const note = "Give what you know of the row that you expected.";
  askForValues(`Why is a row not in ${relation.name}?`, note, "Explain", relation, texts, (typed) =>
    visit(asking(fact(relation, typed))),
  );
}

function askForValues(title, note, action, { columns }, texts, onValues) {
  const fields = columns.map((column, index) => valueField(column, texts[index]));
  const content = [
    element("p.muted", {}, `${note} A blank field stands for any value.`),
    element(
      "div.value-fields",
      {},
      fields.map((field) => field.elements),
    ),
  ];
  openForm(title, content, element("button.primary", {}, action), () =>
    onValues(fields.map((field) => field.value())),
  );
}

function valueField(column, text) {
  const input = element("input", {
    "aria-label": column.name,
    value: text,
    placeholder: "any",
    spellcheck: "false",
    disabled: text === null && "",
  });
  const isNull = element("input", {
    type: "checkbox",
    "aria-label": `${column.name} is null`,
    checked: text === null && "",
    onchange: () => input.toggleAttribute("disabled", isNull.checked),
  });
  const typed = () => (isText(column.type) ? input.value : input.value.trim());
  return {
    elements: [
      element("span", {}, columnLabel(column)),
      input,
      element("label.line.muted", {}, isNull, "null"),
    ],
    value: () => (isNull.checked ? null : typed() || undefined),
  };
}
