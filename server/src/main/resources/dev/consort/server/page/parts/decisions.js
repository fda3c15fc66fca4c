// A curator's buttons, and what is known of a decision.

import { relationNamed } from "../data/project.js";
import { changedRows } from "./changes.js";
import { factCode } from "./code.js";
import { confirmWrite, field } from "./confirm.js";
import { element } from "./dom.js";
import { button } from "./pieces.js";
import { counted, moment } from "./words.js";

const PREVIEWED_ROWS = 5;
const MOST_LISTED = 5;
const VERDICTS = {
  accept: { label: "Accept", done: "Accepted", style: "accept" },
  reject: { label: "Reject", done: "Rejected", style: "reject" },
  forget: { label: "Withdraw", done: "Withdrew the decision on", style: "" },
};

/** Shows what one verdict on some rows would do, and makes it if its author agrees. */
export function decide(verdict, rows, { remark, onDone } = {}) {
  const { label, done, style } = VERDICTS[verdict];
  const what = rows.length === 1 ? factCode(rows[0], 200) : counted(rows.length, "row");
  confirmWrite({
    path: "decisions",
    body: { decisions: rows.map((row) => ({ verdict, row })), limit: PREVIEWED_ROWS },
    title: verdict === "forget" ? "Withdraw a decision" : `${label} ${counted(rows.length, "row")}`,
    subject: [someOf(rows, (row) => element("p", {}, factCode(row, 400))), remark],
    fields: verdict !== "forget" && field("Reason", { name: "reason" }),
    label,
    style: `primary.${style}`,
    details: consequences,
    agreed: ({ withdrawn = [] }) => ({ replacing: withdrawn.map(({ row }) => row) }),
    done() {
      onDone?.();
      return [`${done} `, what];
    },
  });
}

function consequences({ withdrawn = [], stale = [], changes }) {
  const listing = (words, decisions) =>
    decisions.length > 0 &&
    element("div.caution", {}, element("strong", {}, words), someOf(decisions, decisionText));
  const byRelation = Map.groupBy(changes, ({ relation }) => relation);
  return [
    listing("This withdraws:", withdrawn),
    listing("No source or rule gives what this decides on:", stale),
    [...byRelation].map(([name, lines]) =>
      element(
        "div",
        {},
        element("small.muted", {}, name, lines.length >= PREVIEWED_ROWS && ", the first rows"),
        element("div.scrolling", {}, changedRows(lines, relationNamed(name))),
      ),
    ),
  ];
}

const someOf = (items, draw) =>
  element(
    "div",
    {},
    items.slice(0, MOST_LISTED).map(draw),
    items.length > MOST_LISTED && element("p.muted", {}, `and ${items.length - MOST_LISTED} more`),
  );

export function decisionButton(verdict, row) {
  const { label, style } = VERDICTS[verdict];
  return button(`button.${style}`, label, () => decide(verdict, [row]), {
    "aria-label": `${label} ${row}`,
    "data-key": `${verdict} ${row}`,
  });
}

/** Only what the commands wrote can be withdrawn by one. Other files are their authors' to edit. */
export const withdrawal = ({ row, place, withdrawable }) =>
  withdrawable
    ? decisionButton("forget", row)
    : element("small.muted", {}, `To withdraw it, edit ${place}`);

export const decisionText = (decision) =>
  element("div", {}, factCode(`${decision.verdict} ${decision.row}`), attribution(decision));

/** Who decided, when and why, as far as that was recorded. */
export function attribution({ author, time, reason }) {
  const parts = [reason && `“${reason}”`, author, time && moment(time)].filter(Boolean);
  return parts.length > 0 && element("small.attribution", {}, parts.join(" · "));
}
