// Pages of a list. Which one is shown is in the address, and nowhere else.

import { element } from "./dom.js";
import { button } from "./pieces.js";
import { adjust, visit } from "./route.js";
import { counted, grouped } from "./words.js";

/**
 * @param page the `offset` and `size` of what is shown among the `total`, and the changes of the
 *   address that lead to the `previous` and the `next` page, where there is one
 * @param remark stands in the buttons' place if there is only one page
 */
export function pager(noun, { offset, size, total, previous, next }, remark) {
  const range = size < total && size > 0 && `${grouped(offset + 1)}–${grouped(offset + size)} of `;
  const turn = (label, changes) =>
    button("button", label, () => visit(changes), { disabled: !changes && "" });
  return element(
    "footer.pager",
    {},
    element("span.muted", { role: "status" }, range, counted(total, noun)),
    previous || next
      ? element("div.controls", {}, turn("Previous", previous), turn("Next", next))
      : remark && element("span.muted.remark", {}, remark),
  );
}

/** Pages that the server cuts by counting, whose number is this parameter of the address. */
export function numberedPages(parameter, limit) {
  const to = (number) => ({ [parameter]: number > 1 && number });
  return {
    first: to(1),

    /** The `limit` and `after` to ask the server for. */
    window(parameters) {
      const number = Math.max(1, Number.parseInt(parameters[parameter], 10) || 1);
      return { limit, after: (number - 1) * limit };
    },

    /** Goes to the last page if the list has shrunk to end before this one, and says so. */
    leavesEmpty(after, total) {
      const isStranded = after > 0 && after >= total;
      if (isStranded) adjust(to(Math.ceil(total / limit)));
      return isStranded;
    },

    controls: (noun, after, total) =>
      pager(noun, {
        offset: after,
        size: Math.min(limit, total - after),
        total,
        previous: after > 0 && to(after / limit),
        next: after + limit < total && to(after / limit + 2),
      }),
  };
}
