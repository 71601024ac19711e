// The body of a WebDriver script: the visible elements that a chain of steps leads to, best first.
const [steps] = arguments;
const CONTROLS = "a, button, input, select, textarea, summary, [role], [tabindex]";

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const visible = (element) => element.getClientRects().length > 0 && getComputedStyle(element).visibility !== "hidden";

function names(element) {
  const ids = tidy(element.getAttribute("aria-labelledby")).split(" ");
  const labelledBy = ids.map((id) => document.getElementById(id)?.textContent).join(" ");
  const labels = [...(element.labels ?? [])].map((label) => label.innerText);
  const attributes = ["aria-label", "placeholder", "title", "alt"].map((name) => element.getAttribute(name));
  return [element.innerText, labelledBy, ...labels, ...attributes].map(tidy);
}

// A whole name wins over part of one, an inner element over those around it, and a control over plain text.
function named(scope, name) {
  const all = [...scope.querySelectorAll("*")].filter(visible);
  const whole = all.filter((element) => names(element).includes(name));
  const found = whole.length ? whole : all.filter((element) => names(element).some((text) => text.includes(name)));
  const inner = found.filter((element) => !found.some((other) => other !== element && element.contains(other)));
  const rank = (element) => (element.matches(CONTROLS) ? 0 : element.closest("a, button") ? 1 : 2);
  return inner.sort((a, b) => rank(a) - rank(b));
}

function follow(scope, { css, name, containing }) {
  if (css !== undefined) return [...scope.querySelectorAll(css)].filter(visible);
  if (name !== undefined) return named(scope, name);
  return tidy(scope.innerText).includes(containing) ? [scope] : [];
}

return steps.reduce((scopes, step) => [...new Set(scopes.flatMap((scope) => follow(scope, step)))], [document]);
