// A curator's buttons.

import { write } from "../data/project.js";
import { code } from "./code.js";
import { element } from "./dom.js";
import { button } from "./pieces.js";
import { complain, tell } from "./toasts.js";
import { clipped, counted } from "./words.js";

const VERDICTS = {
  accept: { label: "Accept", done: "Accepted", style: "accept" },
  reject: { label: "Reject", done: "Rejected", style: "reject" },
  forget: { label: "Withdraw", done: "Withdrew the decision on", style: "" },
};

async function decide(verdict, row) {
  try {
    const report = await write("decisions", { decisions: [{ verdict, row }] });
    const changed = report.relations.reduce((sum, each) => sum + each.inserted + each.deleted, 0);
    tell(
      element("p", {}, `${VERDICTS[verdict].done} `, code(clipped(row, 200))),
      element("p.muted", {}, `Version ${report.version}: ${counted(changed, "row")} changed.`),
    );
  } catch (failure) {
    complain(failure);
  }
}

export function decisionButton(verdict, row) {
  const { label, style } = VERDICTS[verdict];
  return button(`button.${style}`, label, () => decide(verdict, row), {
    "aria-label": `${label} ${row}`,
    "data-key": `${verdict} ${row}`,
  });
}

/** Only what the commands wrote can be withdrawn by one. Other files are their authors' to edit. */
export const isWithdrawable = (place) => place?.startsWith("curation.dl:") ?? false;
