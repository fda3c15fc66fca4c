// Tries a subscription on one message, and stores neither.

import { post } from "../data/api.js";
import { element } from "../parts/dom.js";
import { heading } from "../parts/pieces.js";
import { trial } from "../parts/trial.js";

const QUERY = `<severe>{
  for $a in $doc//alert
  where $a/severity = "Severe"
  return <alert>{ $a/headline }{ $a/area }</alert>
}</severe>`;

const MESSAGE = `<feed>
  <alert>
    <severity>Severe</severity>
    <headline>River above flood stage</headline>
    <area>Lower valley</area>
  </alert>
  <alert>
    <severity>Minor</severity>
    <headline>Fog until noon</headline>
  </alert>
</feed>`;

export function subscriptionView() {
  const fields = {
    query: { label: "Subscription, in XPath or XQuery", rows: 13, example: QUERY },
    message: { label: "Message, in XML", rows: 13, example: MESSAGE },
  };
  const form = trial("Try it", fields, (texts, signal) =>
    post("broker/try", texts, signal).then(outcome),
  );
  const top = heading(
    "Try a subscription",
    "See what it would deliver for one message. Nothing is stored or sent on.",
  );
  return {
    title: "Subscriptions",
    element: element("div.screen.flowing", {}, top, form.element),
    refresh() {},
    leave: form.cancel,
  };
}

const outcome = ({ delivered, result }) =>
  element(
    "section.card",
    { "aria-label": "Result" },
    element("header", {}, element("h2", {}, delivered ? "Delivered" : "Not delivered")),
    delivered
      ? element("code.source-text.delivery", {}, result)
      : element("p.note", {}, "The result is empty or false."),
  );
