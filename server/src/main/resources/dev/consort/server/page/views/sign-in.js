import { keepToken, tokenIn } from "../data/token.js";
import { element } from "../parts/dom.js";
import { problems } from "../parts/pieces.js";

export function signInView(complaint, onToken) {
  const input = element("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "off",
  });

  function onsubmit(event) {
    event.preventDefault();
    const pasted = input.value.trim();
    keepToken(tokenIn(pasted) ?? pasted);
    onToken();
  }

  return element(
    "form.card.sign-in",
    { onsubmit },
    element("img", { src: "page/icon.svg", alt: "" }),
    element("h1", {}, "Consort"),
    element("p.muted", {}, "Paste a token, or the address that the server printed."),
    element("label", {}, "Token", input),
    complaint !== "" && problems({ message: complaint }),
    element("button.primary", {}, "Sign in"),
  );
}
