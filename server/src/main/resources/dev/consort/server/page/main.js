// Starts the page: signs in, shows the view that the address names, and keeps it up to date.

import { follow } from "./data/live.js";
import { project, reloadProject } from "./data/project.js";
import { hasToken, takeTokenFromAddress } from "./data/token.js";
import { element } from "./parts/dom.js";
import { released } from "./parts/pointer.js";
import { currentRoute } from "./parts/route.js";
import { sidebar } from "./parts/sidebar.js";
import { restoreTheme } from "./parts/theme.js";
import { toasts } from "./parts/toasts.js";
import { conflictsView } from "./views/conflicts.js";
import { historyView } from "./views/history.js";
import { lineageView } from "./views/lineage.js";
import { planView } from "./views/plan.js";
import { queryView } from "./views/query.js";
import { relationView } from "./views/relation.js";
import { signInView } from "./views/sign-in.js";
import { subscriptionView } from "./views/subscription.js";

// Each makes {title, element, refresh}. A refresh follows the address and the latest version.
const VIEWS = new Map([
  ["lineage", lineageView],
  ["relation", relationView],
  ["conflicts", conflictsView],
  ["plan", planView],
  ["history", historyView],
  ["query", queryView],
  ["subscription", subscriptionView],
]);

const main = element("main", { tabindex: -1 });
const side = sidebar(main);
let shown = null;
let stopFollowing = () => {};

function signIn(complaint) {
  stopFollowing();
  shown = null;
  document.title = "Consort";
  document.body.replaceChildren(signInView(complaint, start));
  document.querySelector("input").focus();
}

async function start() {
  if (!hasToken()) return signIn("");
  try {
    await reloadProject();
  } catch (failure) {
    return signIn(failure.message);
  }
  stopFollowing();
  shown = null;
  document.body.replaceChildren(side.element, main, toasts);
  show();
  stopFollowing = follow({ onVersion: catchUp, onState: side.showConnection });
}

async function catchUp(version) {
  if (version !== project.version) await reloadProject();
  await released();
  await show();
}

async function show() {
  if (!main.isConnected) return;
  const route = currentRoute();
  if (shown?.path !== route.path) {
    const view = (VIEWS.get(route.view) ?? lineageView)(route.name);
    main.replaceChildren(view.element);
    document.title = `${view.title} · Consort`;
    if (shown) main.focus();
    shown = { path: route.path, view };
  }
  side.refresh(route);
  await shown.view.refresh(route.parameters);
}

addEventListener("hashchange", () => (takeTokenFromAddress() ? start() : show()));
addEventListener("consort:changed", show);
addEventListener("consort:refused", (event) => signIn(event.detail));
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    (main.querySelector("[type=search]") ?? document.querySelector("[type=search]"))?.focus();
  }
});

restoreTheme();
takeTokenFromAddress();
start();
